package io.warmsort.daemon.rpc;

import io.grpc.Attributes;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.warmsort.daemon.job.Principal;
import java.util.Objects;

/** Tells each call who made it. */
final class Principals implements ServerInterceptor {
    /** Set on connections whose peer the kernel vouches for. */
    static final Attributes.Key<Principal> PEER = Attributes.Key.create("warmsort.peer");

    /** Loopback TCP and the in-process transport have no uid. Only their unguessable ids keep buffers apart. */
    private static final Principal ANONYMOUS = new Principal("anonymous");

    private static final Context.Key<Principal> CURRENT = Context.key("warmsort.principal");

    static Principal current() {
        return Objects.requireNonNull(CURRENT.get());
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        Principal principal = Objects.requireNonNullElse(call.getAttributes().get(PEER), ANONYMOUS);
        return Contexts.interceptCall(Context.current().withValue(CURRENT, principal), call, headers, next);
    }
}

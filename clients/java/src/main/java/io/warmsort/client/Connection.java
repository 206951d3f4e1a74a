package io.warmsort.client;

import io.grpc.ConnectivityState;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.warmsort.protocol.Address;
import io.warmsort.v1.GetInfoRequest;
import io.warmsort.v1.WarmsortGrpc;
import io.warmsort.v1.WarmsortGrpc.WarmsortBlockingV2Stub;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** One gRPC channel to a server. It connects on first use, and again after it broke. */
final class Connection implements AutoCloseable {
    private static final int WINDOW_BYTES = 8 << 20;
    private static final int CONNECT_SECONDS = 10;

    /** Something that blocks on the server. */
    @FunctionalInterface
    interface Call<T> {
        T run(WarmsortBlockingV2Stub stub) throws StatusException, InterruptedException;
    }

    private final Address address;
    private final ManagedChannel channel;
    private final WarmsortBlockingV2Stub stub;

    Connection(Address address) {
        this.address = address;
        // Retries would keep a copy of every chunk sent.
        channel = builderFor(address).disableRetry().directExecutor().build();
        stub = WarmsortGrpc.newBlockingV2Stub(channel);
    }

    private static ManagedChannelBuilder<?> builderFor(Address address) {
        if (address instanceof Address.InProcess local) {
            return InProcessChannelBuilder.forName(local.name());
        }
        String target = address instanceof Address.Unix socket
                ? "unix://" + socket.path().toUri().getRawPath()
                : "dns:///" + address.toString().replace("[", "%5B").replace("]", "%5D");
        ManagedChannelBuilder<?> builder = Grpc.newChannelBuilder(target, InsecureChannelCredentials.create());
        if (builder instanceof NettyChannelBuilder netty) {
            netty.flowControlWindow(WINDOW_BYTES);
            if (address instanceof Address.Unix) {
                // gRPC sets this TCP option on every socket, and Netty then logs a warning.
                netty.withOption(ChannelOption.SO_KEEPALIVE, null);
            }
        }
        return builder;
    }

    void awaitReady() {
        if (call(stub -> settledState()) != ConnectivityState.READY) {
            // A channel that failed tells its cause only to a call.
            call(stub -> stub.withDeadlineAfter(CONNECT_SECONDS, TimeUnit.SECONDS)
                    .getInfo(GetInfoRequest.getDefaultInstance()));
        }
    }

    private ConnectivityState settledState() throws InterruptedException, StatusException {
        ConnectivityState state = channel.getState(true);
        while (state == ConnectivityState.IDLE || state == ConnectivityState.CONNECTING) {
            var changed = new CountDownLatch(1);
            channel.notifyWhenStateChanged(state, changed::countDown);
            if (!changed.await(CONNECT_SECONDS, TimeUnit.SECONDS)) {
                throw Status.DEADLINE_EXCEEDED.asException();
            }
            state = channel.getState(false);
        }
        return state;
    }

    <T> T call(Call<T> call) {
        try {
            return call.run(stub);
        } catch (StatusException e) {
            throw WarmsortException.from(e, address);
        } catch (InterruptedException e) {
            throw WarmsortException.interrupted(e);
        }
    }

    /** Cancels its calls, which also frees its buffers. */
    @Override
    public void close() {
        channel.shutdownNow();
    }
}

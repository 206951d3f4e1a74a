package io.warmsort.daemon.rpc;

import io.grpc.Attributes;
import io.grpc.ServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.GrpcHttp2ConnectionHandler;
import io.grpc.netty.shaded.io.grpc.netty.InternalNettyServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiationEvent;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiator;
import io.grpc.netty.shaded.io.grpc.netty.InternalProtocolNegotiators;
import io.grpc.netty.shaded.io.grpc.netty.ProtocolNegotiationEvent;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandler;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelInboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.epoll.EpollDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.util.AsciiString;
import io.warmsort.daemon.job.Principal;
import java.io.IOException;

/** Notes the uid at the other end of a Unix socket. gRPC has no public way to do so, hence its internal classes. */
final class PeerCredentials implements InternalProtocolNegotiator.ProtocolNegotiator {
    private PeerCredentials() {}

    static ServerCredentials create() {
        return InternalNettyServerCredentials.create(new PeerCredentials());
    }

    @Override
    public AsciiString scheme() {
        return AsciiString.of("http");
    }

    @Override
    public ChannelHandler newHandler(GrpcHttp2ConnectionHandler grpc) {
        ChannelHandler next = InternalProtocolNegotiators.grpcNegotiationHandler(grpc);
        var noteUid = new ChannelInboundHandlerAdapter() {
            @Override
            public void userEventTriggered(ChannelHandlerContext context, Object event) throws IOException {
                if (event instanceof ProtocolNegotiationEvent negotiation) {
                    int uid = ((EpollDomainSocketChannel) context.channel())
                            .peerCredentials()
                            .uid();
                    Attributes attributes = InternalProtocolNegotiationEvent.getAttributes(negotiation).toBuilder()
                            .set(Principals.PEER, Principal.ofUid(uid))
                            .build();
                    context.pipeline().replace(context.name(), null, next);
                    context.fireUserEventTriggered(
                            InternalProtocolNegotiationEvent.withAttributes(negotiation, attributes));
                } else {
                    context.fireUserEventTriggered(event);
                }
            }
        };
        return InternalProtocolNegotiators.waitUntilActiveHandler(noteUid, grpc.getNegotiationLogger());
    }

    @Override
    public void close() {}
}

package io.warmsort.daemon.rpc;

import com.google.protobuf.ByteString;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.job.Limits;
import io.warmsort.daemon.schedule.Scheduler;
import io.warmsort.protocol.Address;
import io.warmsort.protocol.Wire;
import io.warmsort.v1.AllocateRequest;
import io.warmsort.v1.Array;
import io.warmsort.v1.BufferKind;
import io.warmsort.v1.BufferRange;
import io.warmsort.v1.BufferSlice;
import io.warmsort.v1.DType;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.WarmsortGrpc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes calls to the daemon over a private socket before it listens. Until the JIT has compiled a call's path, that
 * takes several times as long as the GPU's part of a small job. The last calls are timed, as {@link Detours}.
 */
public final class Practice implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Practice.class);
    private static final Duration LENGTH = Duration.ofMillis(1500);
    private static final int CLIENTS = 3;
    private static final int SORTS_PER_STREAM = 8;

    private final ManagedChannel channel;
    private final WarmsortGrpc.WarmsortBlockingV2Stub stub;
    private final ByteString chunk;

    private Practice(Address address) {
        var builder =
                (NettyChannelBuilder) Grpc.newChannelBuilder(address.toString(), InsecureChannelCredentials.create());
        // Netty warns of this TCP option on a Unix socket.
        channel = builder.withOption(ChannelOption.SO_KEEPALIVE, null)
                .directExecutor()
                .build();
        stub = WarmsortGrpc.newBlockingV2Stub(channel).withDeadlineAfter(1, TimeUnit.MINUTES);
        byte[] keys = new byte[Wire.CHUNK_BYTES];
        new Random(1).nextBytes(keys);
        chunk = ByteString.copyFrom(keys);
    }

    /** A failure only leaves the first jobs slower. */
    public static void run(Scheduler scheduler, Set<EngineKind> gpus) {
        try {
            Path folder = Files.createTempDirectory("warmsort");
            var listeners = new Listeners(scheduler, Limits.DEFAULT, new Gate(Access.LOCAL, List.of()));
            try (var clients = Executors.newFixedThreadPool(CLIENTS)) {
                Address address = listeners.listen(new Address.Unix(folder.resolve("practice")));
                Callable<Boolean> client = () -> {
                    try (var practice = new Practice(address)) {
                        practice.callUntil(System.nanoTime() + LENGTH.toNanos());
                    }
                    return true;
                };
                for (Future<Boolean> outcome : clients.invokeAll(Collections.nCopies(CLIENTS, client))) {
                    outcome.get();
                }
                try (var alone = new Practice(address)) {
                    scheduler.weighTinySorts(Detours.measure(alone.stub, alone.tinySort(), gpus));
                }
            } finally {
                listeners.stop();
                Files.delete(folder);
            }
        } catch (IOException | ExecutionException | StatusException e) {
            LOG.info("The first jobs will be slower, as practising them failed: {}", e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }

    private SortRequest tinySort() {
        int count = Scheduler.DETOUR_KEYS;
        return SortRequest.newBuilder()
                .setKeys(keys(count).setRaw(chunk.substring(0, count * Integer.BYTES)))
                .build();
    }

    private void callUntil(long endNanos) throws StatusException, InterruptedException {
        var request = AllocateRequest.newBuilder()
                .setKind(BufferKind.BUFFER_KIND_SHARED)
                .setSize(2L * chunk.size());
        String id =
                Objects.requireNonNull(stub.allocate(request.build()).read()).getId();
        var input = BufferSlice.newBuilder().setId(id);
        var output = BufferSlice.newBuilder().setId(id).setOffset(chunk.size());
        var range = BufferRange.newBuilder().setId(id).setLength(chunk.size());
        SortRequest tiny = tinySort();
        while (System.nanoTime() - endNanos < 0) {
            stream(
                    RunRequest.newBuilder().setWrite(range),
                    RunRequest.newBuilder().setChunk(chunk));
            stream(RunRequest.newBuilder().setRead(range));
            for (int i = 0; i < SORTS_PER_STREAM; i++) {
                int count = (chunk.size() / Integer.BYTES) >> (i % 2 * 4);
                stub.sort(SortRequest.newBuilder()
                        .setKeys(keys(count).setBuffer(input))
                        .setKeysOut(output)
                        .build());
                stub.sort(tiny);
            }
        }
    }

    private void stream(RunRequest.Builder... messages) throws StatusException, InterruptedException {
        var call = stub.run();
        for (RunRequest.Builder message : messages) {
            call.write(message.build());
        }
        call.halfClose();
        while (call.hasNext()) {
            call.read();
        }
    }

    private static Array.Builder keys(int count) {
        return Array.newBuilder().setDtype(DType.DTYPE_I32).addShape(count);
    }
}

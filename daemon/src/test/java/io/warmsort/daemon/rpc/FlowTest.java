package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.chunk;
import static io.warmsort.daemon.rpc.Requests.ints;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.daemon.rpc.Requests.sorted;
import static io.warmsort.daemon.rpc.Requests.streamed;
import static io.warmsort.daemon.rpc.Requests.zeros;
import static io.warmsort.workloads.KeyType.I8;
import static io.warmsort.workloads.KeyType.U8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.grpc.CallOptions;
import io.grpc.MethodDescriptor;
import io.grpc.StatusException;
import io.grpc.stub.ClientCalls;
import io.warmsort.v1.BufferKind;
import io.warmsort.v1.Engine;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.RunResponse;
import io.warmsort.v1.WarmsortGrpc;
import io.warmsort.workloads.KeyOrder;
import io.warmsort.workloads.SortCheck;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

/** Clients that are slow, many, or gone. */
class FlowTest extends DaemonFixture {
    private static RunRequest.Builder onGpu(long bytes) {
        return RunRequest.newBuilder().setSort(sortOf(streamed(U8, bytes)).setEngine(Engine.ENGINE_OPENCL));
    }

    @Test
    void aJobThatWaitsForMemoryTakesFewChunksAndBlocksNoOtherCall() throws Exception {
        start(128 * MIB, MIB, openCl.driver());
        var hog = client.begin(onGpu(64 * MIB));
        eventually(() -> client.usedBytes() > 0);

        var waiter = client.begin(onGpu(64 * MIB));
        RunRequest chunk = chunk(zeros(MIB));
        assertThatThrownBy(() -> {
                    for (int i = 0; i < 16; i++) {
                        waiter.write(chunk, 1, TimeUnit.SECONDS);
                    }
                })
                .isInstanceOf(TimeoutException.class);
        assertThat(client.stub
                        .sort(sortOf(ints(I8, 2, 1)).build())
                        .getKeys()
                        .getLiteral()
                        .getIntsList())
                .containsExactly(1L, 2L);

        hog.cancel("gone", null);
        assertThat(waiter.write(chunk, 30, TimeUnit.SECONDS)).isTrue();
    }

    @Test
    void aSlowReaderHoldsTheDownloadBack() throws Exception {
        startWithGpu();
        int size = 96 * MIB;
        var buffer = client.onDevice(Engine.ENGINE_OPENCL, size);
        openCl.hostTrafficBytes.set(0);
        var call = client.begin(RunRequest.newBuilder().setRead(buffer.range(0, size)));
        call.halfClose();
        long received = call.read().getChunk().size();
        Thread.sleep(500);
        assertThat(openCl.hostTrafficBytes).hasValueLessThan(size / 3);
        for (RunResponse message = call.read(); message != null; message = call.read()) {
            received += message.getChunk().size();
        }
        assertThat(received).isEqualTo(size);
    }

    @Test
    void jobsTakeTurnsInABudgetThatHoldsOne() throws Exception {
        start(3 * MIB, MIB, openCl.driver());
        List<Callable<Boolean>> jobs = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            ByteString keys = randomBytes(MIB + 40_000 * i);
            Client connection = connect();
            jobs.add(() -> {
                var result = MemorySegment.ofArray(
                        connection.run(onGpu(keys.size()), keys).chunks().toByteArray());
                return new SortCheck(KeyOrder.exact(U8, false), MemorySegment.ofArray(keys.toByteArray()))
                        .fault(result)
                        .isEmpty();
            });
        }
        try (var threads = Executors.newCachedThreadPool()) {
            for (var job : threads.invokeAll(jobs)) {
                assertThat(job.get()).isTrue();
            }
        }
        assertThat(openCl.peakBytes).hasValueLessThanOrEqualTo(3 * MIB);
    }

    @Test
    void aMessageThatGrpcRejectsEndsItsJob() throws Exception {
        startWithGpu();
        var asIs = new MethodDescriptor.Marshaller<ByteString>() {
            @Override
            public InputStream stream(ByteString message) {
                return message.newInput();
            }

            @Override
            public ByteString parse(InputStream stream) {
                return ByteString.EMPTY;
            }
        };
        var run = WarmsortGrpc.getRunMethod().toBuilder(asIs, asIs).build();
        for (ByteString bad :
                List.of(ByteString.fromHex("ffffff"), chunk(zeros(5 * MIB)).toByteString())) {
            var call = ClientCalls.blockingBidiStreamingCall(client.channel, run, CallOptions.DEFAULT);
            call.write(onGpu(8 * MIB).build().toByteString());
            eventually(() -> client.usedBytes() > 0);
            call.write(bad);
            assertThatThrownBy(call::read).isInstanceOf(StatusException.class);
            eventually(() -> client.usedBytes() == 0);
        }
    }

    @Test
    void aClientThatVanishesAtAnyStageLeavesNothing() throws Exception {
        start(256 * MIB, 256 * MIB, openCl.driver());
        Client doomed = connect();
        doomed.upload(BufferKind.BUFFER_KIND_DEVICE, zeros(MIB));
        var downloading = doomed.begin(onGpu(24 * MIB), zeros(24 * MIB));
        downloading.halfClose();
        downloading.read();
        doomed.begin(onGpu(2 * MIB), zeros(MIB));
        var gate = hold(openCl);
        doomed.begin(onGpu(100), zeros(100)).halfClose();
        eventually(() -> openCl.runs.get() == 2);
        doomed.begin(onGpu(100), zeros(100)).halfClose();

        doomed.close();
        eventually(() -> client.usedBytes() == 0);
        gate.countDown();
        assertThat(client.run(onGpu(99), randomBytes(99)).chunks()).isEqualTo(sorted(U8, false, randomBytes(99)));
    }
}

package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.daemon.rpc.Requests.sorted;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_SHARED;
import static io.warmsort.v1.Engine.ENGINE_OPENCL;
import static io.warmsort.workloads.KeyType.F32;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.protobuf.ByteString;
import io.warmsort.daemon.Config;
import io.warmsort.daemon.Daemon;
import io.warmsort.v1.BufferSlice;
import io.warmsort.v1.CopyRequest;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** OpenCL leaves it undefined what a queue finds in a buffer while another queue changes any part of it. */
@Tag("driver-faults")
@Timeout(300)
class OpenClQueuesTest extends DaemonFixture {
    private static final int PART = 3 * MIB;
    private static final int KEYS = 5000;
    private static final int ROUNDS = 30;
    private static final QueueWatch WATCH = new QueueWatch();

    @BeforeAll
    static void interpose() {
        DriverCalls.install();
        DriverCalls.observer = WATCH;
    }

    @AfterAll
    static void stopWatching() {
        DriverCalls.observer = (_, _) -> {};
    }

    @Test
    void callsOnSeparatePartsOfABufferNeverReachItFromTwoQueues() throws Exception {
        daemon = Daemon.start(
                new Config(List.of(socket()), OptionalLong.empty(), OptionalLong.empty(), Config.Warmup.ON_DEMAND));
        client = connect();
        ByteString data = randomBytes(PART);
        ByteString keys = data.substring(0, 4 * KEYS);
        var first = client.onDevice(ENGINE_OPENCL, 3 * PART);
        var second = client.onDevice(ENGINE_OPENCL, 3 * PART);
        var shared = client.allocate(BUFFER_KIND_SHARED, 3 * PART);
        for (var buffer : List.of(first, second, shared)) {
            client.write(buffer, 0, data);
        }
        var sort = sortOf(array(F32, KEYS).setBuffer(first.at(0))).setEngine(ENGINE_OPENCL);

        repeatSideBySide(
                () -> copy(shared.at(0), first.at(PART)),
                () -> copy(first.at(0), shared.at(PART)),
                () -> copy(second.at(0), shared.at(2 * PART)),
                () -> copy(second.at(0), first.at(2 * PART)),
                () -> client.write(second, PART, data),
                () -> assertThat(client.stub.sort(sort.build()).getKeys().getRaw())
                        .isEqualTo(sorted(F32, false, keys)));

        for (var buffer : List.of(first, shared)) {
            assertThat(client.read(buffer, 0, 3 * PART))
                    .isEqualTo(data.concat(data).concat(data));
        }
        assertThat(client.read(second, PART, PART)).isEqualTo(data);
        assertThat(WATCH.queues()).as("queues used").isEqualTo(4);
        assertThat(WATCH.clashes()).isEmpty();
    }

    private void copy(BufferSlice from, BufferSlice to) throws Exception {
        client.stub.copy(
                CopyRequest.newBuilder().setFrom(from).setTo(to).setLength(PART).build());
    }

    private static void repeatSideBySide(ThrowingCallable... steps) throws Exception {
        var repeats = Stream.of(steps).<Callable<Void>>map(step -> () -> {
            for (int round = 0; round < ROUNDS; round++) {
                assertThatCode(step).doesNotThrowAnyException();
            }
            return null;
        });
        try (var threads = Executors.newCachedThreadPool()) {
            for (var done : threads.invokeAll(repeats.toList())) {
                done.get();
            }
        }
    }
}

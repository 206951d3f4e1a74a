package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.daemon.rpc.Requests.sorted;
import static io.warmsort.daemon.rpc.Requests.streamed;
import static io.warmsort.daemon.rpc.Requests.zeros;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_SHARED;
import static io.warmsort.workloads.KeyType.I32;
import static io.warmsort.workloads.KeyType.I64;
import static io.warmsort.workloads.KeyType.U8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.StatusException;
import io.warmsort.daemon.Config;
import io.warmsort.daemon.Daemon;
import io.warmsort.v1.CopyRequest;
import io.warmsort.v1.Engine;
import io.warmsort.v1.MatchRequest;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Shared buffers on this host's own drivers. Only a device that is open pins a new one, so each test opens its own first. */
@Timeout(300)
class SharedDriversTest extends DaemonFixture {
    @BeforeEach
    void startDaemon() throws Exception {
        daemon = Daemon.start(
                new Config(List.of(socket()), OptionalLong.empty(), OptionalLong.empty(), Config.Warmup.ON_DEMAND));
        client = connect();
    }

    @ParameterizedTest
    @EnumSource(names = {"ENGINE_OPENCL", "ENGINE_VULKAN"})
    void copiesAcrossPinnedPiecesAndBeyondTwoGibibytes(Engine engine) throws Exception {
        int size = 3 * MIB + 1;
        var device = client.onDevice(engine, size + 2);
        var shared = client.allocate(BUFFER_KIND_SHARED, (2L << 30) + 8 * MIB);
        Mapping mapping = map(shared);
        long from = (2L << 30) - MIB - 3;
        long to = (2L << 30) + 4 * MIB + 1;
        mapping.put(from, randomBytes(size));
        var copy = CopyRequest.newBuilder();

        client.stub.copy(copy.setFrom(shared.at(from))
                .setTo(device.at(1))
                .setLength(size)
                .build());
        for (long target : List.of(to, 63L * MIB)) {
            client.stub.copy(copy.setFrom(device.at(0))
                    .setTo(shared.at(target))
                    .setLength(size + 2)
                    .build());
            assertThat(mapping.get(target, size + 2))
                    .isEqualTo(zeros(1).concat(randomBytes(size)).concat(zeros(1)));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ENGINE_OPENCL", "ENGINE_VULKAN"})
    void longCopiesRunSideBySide(Engine engine) throws Exception {
        int size = 20 * MIB + 3;
        List<Callable<Boolean>> trips = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            var device = client.onDevice(engine, size);
            var shared = client.allocate(BUFFER_KIND_SHARED, 2L * size);
            Mapping mapping = map(shared);
            ByteString data = randomBytes(size + i).substring(0, size);
            mapping.put(0, data);
            trips.add(() -> {
                var copy = CopyRequest.newBuilder().setLength(size);
                client.stub.copy(copy.setFrom(shared.at(0)).setTo(device.at(0)).build());
                client.stub.copy(
                        copy.setFrom(device.at(0)).setTo(shared.at(size)).build());
                return mapping.get(size, size).equals(data);
            });
        }
        try (var threads = Executors.newCachedThreadPool()) {
            for (var trip : threads.invokeAll(trips)) {
                assertThat(trip.get()).isTrue();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"ENGINE_OPENCL", "ENGINE_VULKAN", "ENGINE_CPU"})
    void aClientThatRewritesItsBufferSpoilsOnlyItsOwnResult(Engine engine) throws Exception {
        client.onDevice(engine, 1);
        int count = 50_000;
        var buffer = client.allocate(BUFFER_KIND_SHARED, 4 * count + 24);
        Mapping mapping = map(buffer);
        MemorySegment keys = mapping.memory.asSlice(24, 4L * count);
        var request = sortOf(array(I32, count).setBuffer(buffer.at(24)))
                .setSegmentOffsets(array(I64, 3).setBuffer(buffer.at(0)))
                .setEngine(engine)
                .build();
        mapping.memory.set(ValueLayout.JAVA_LONG, 16, count);
        var stop = new AtomicBoolean();
        Thread rewriter = Thread.ofPlatform().start(() -> {
            for (int round = 0; !stop.get(); round++) {
                keys.fill((byte) (round % 2 == 0 ? 0x11 : 0x77));
                mapping.memory.set(ValueLayout.JAVA_LONG, 8, round % 4 == 0 ? 1L << 40 : 0);
                LockSupport.parkNanos(20_000);
            }
        });
        try {
            Client other = connect();
            for (int sortedTimes = 0; sortedTimes < 10; ) {
                try {
                    ByteString result = client.stub.sort(request).getKeys().getRaw();
                    assertThat(result).isEqualTo(sorted(I32, false, result));
                    sortedTimes++;
                } catch (StatusException e) {
                    assertThat(e).hasMessageContaining("segment_offsets[1]");
                }
                ByteString own = randomBytes(4 * count);
                assertThat(other.sort(sortOf(streamed(I32, count)).setEngine(engine), own)
                                .chunks())
                        .isEqualTo(sorted(I32, false, own));
            }
        } finally {
            stop.set(true);
            rewriter.join();
        }
    }

    @Test
    void vulkanMatchesFromAndIntoOneSharedBuffer() throws Exception {
        client.onDevice(Engine.ENGINE_VULKAN, 1);
        ByteString rows = randomBytes(300 * 128);
        var buffer = client.allocate(BUFFER_KIND_SHARED, rows.size());
        Mapping mapping = map(buffer);
        mapping.put(0, rows);
        var request = MatchRequest.newBuilder()
                .setQuery(array(U8, 100, 128).setBuffer(buffer.at(0)))
                .setTrain(array(U8, 200, 128).setBuffer(buffer.at(100 * 128)));
        request.getOptionsBuilder().setEngine(Engine.ENGINE_CPU);
        ByteString expected = client.stub.match(request.build()).getIndices().getRaw();

        request.setIndicesOut(buffer.at(0)).getOptionsBuilder().setEngine(Engine.ENGINE_VULKAN);
        client.stub.match(request.build());

        assertThat(mapping.get(0, 800)).isEqualTo(expected);
    }
}

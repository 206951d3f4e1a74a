package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.workloads.KeyType.I32;
import static io.warmsort.workloads.KeyType.I64;
import static io.warmsort.workloads.KeyType.U32;
import static io.warmsort.workloads.KeyType.U8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.UnsafeByteOperations;
import io.warmsort.daemon.Config;
import io.warmsort.daemon.Daemon;
import io.warmsort.v1.BufferKind;
import io.warmsort.v1.DType;
import io.warmsort.v1.Engine;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.Stats;
import io.warmsort.workloads.KeyType;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** More keys than an int counts, through a daemon. A key is a function of its index, so no copy is kept to judge by. */
@EnabledIfSystemProperty(named = "warmsort.test.gpu", matches = "true", disabledReason = "needs a real GPU")
@Execution(ExecutionMode.CONCURRENT)
@Timeout(300)
class HugeJobsTest extends DaemonFixture {
    private static final int BITS = Integer.getInteger("warmsort.test.hugeBits", 31);
    private static final long COUNT = (1L << BITS) + 3;
    private static final int STEP = 1 << 18;

    private interface Range {
        long visit(long from, int count) throws Exception;
    }

    /** Judges an element and the one before it. */
    private interface Rule {
        boolean holds(long place, long previous, long element);
    }

    @Test
    void sortsAndArgsorts() throws Exception {
        startWith(OptionalLong.empty());
        var keys = fill(client.onDevice(Engine.ENGINE_OPENCL, 4 * COUNT), I32, COUNT, HugeJobsTest::key);
        var out = client.onDevice(Engine.ENGINE_OPENCL, 4 * COUNT);
        var request = sortOf(array(I32, COUNT).setBuffer(keys.at(0))).setEngine(Engine.ENGINE_OPENCL);
        run(request.clone().setKeysOut(out.at(0)));
        assertSortedKeys(out, COUNT);

        run(request.setOmitKeys(true).setIndexDtype(DType.DTYPE_U32).setIndicesOut(out.at(0)));
        // Pairs of a key and an index in strict order hold no index twice.
        assertEach(out, U32, COUNT, (place, previous, index) -> {
            boolean follows = key(previous) < key(index) || (key(previous) == key(index) && previous < index);
            return index < COUNT && (place == 0 || follows);
        });
    }

    @Test
    void argsortsOnesAndALastZero() throws Exception {
        startWith(OptionalLong.empty());
        var keys = fill(client.onDevice(Engine.ENGINE_OPENCL, COUNT), U8, COUNT, index -> index == COUNT - 1 ? 0 : 1);
        var out = client.onDevice(Engine.ENGINE_OPENCL, 8 * COUNT);
        run(sortOf(array(U8, COUNT).setBuffer(keys.at(0)))
                .setEngine(Engine.ENGINE_OPENCL)
                .setOmitKeys(true)
                .setIndexDtype(DType.DTYPE_I64)
                .setIndicesOut(out.at(0)));
        assertEach(out, I64, COUNT, (place, _, index) -> index == (place == 0 ? COUNT : place) - 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"ENGINE_OPENCL", "ENGINE_VULKAN"})
    void sortsEightTimesTheDeviceMemory(Engine engine) throws Exception {
        long bytes = 1L << BITS;
        startWith(OptionalLong.of(bytes / 8));
        var keys = fill(client.allocate(BufferKind.BUFFER_KIND_HOST, bytes), I32, bytes / 4, HugeJobsTest::key);
        run(sortOf(array(I32, bytes / 4).setBuffer(keys.at(0)))
                .setKeysOut(keys.at(0))
                .setEngine(engine));
        assertSortedKeys(keys, bytes / 4);
    }

    private static long key(long index) {
        return (int) mix(index);
    }

    private static long mix(long value) {
        long spread = (value + 1) * 0x9e37_79b9_7f4a_7c15L;
        return ((spread ^ (spread >>> 29)) * 0xbf58_476d_1ce4_e5b9L) >> 20;
    }

    private void startWith(OptionalLong deviceMemory) throws Exception {
        daemon = Daemon.start(
                new Config(Config.inProcess().listen(), deviceMemory, OptionalLong.empty(), Config.Warmup.ON_DEMAND));
        client = connect();
    }

    private void run(SortRequest.Builder request) throws Exception {
        long start = System.nanoTime();
        Stats stats = client.stub.sort(request.build()).getStats();
        System.out.printf(
                "%s of %s keys on %s: %d ms, of which kernels %d%n",
                request.getOmitKeys() ? "argsort" : "sort",
                request.getKeys().getShapeList(),
                stats.getEngine(),
                (System.nanoTime() - start) / 1_000_000,
                stats.getKernelTime().getSeconds() * 1000
                        + stats.getKernelTime().getNanos() / 1_000_000);
    }

    private Client.Held fill(Client.Held buffer, KeyType type, long count, LongUnaryOperator key) {
        sumOver(count, (from, keys) -> {
            byte[] bytes = new byte[keys * type.bytes()];
            var segment = MemorySegment.ofArray(bytes);
            for (int i = 0; i < keys; i++) {
                type.set(segment, i, key.applyAsLong(from + i));
            }
            client.write(buffer, from * type.bytes(), UnsafeByteOperations.unsafeWrap(bytes));
            return 0;
        });
        return buffer;
    }

    private void assertSortedKeys(Client.Held buffer, long count) {
        long checksum =
                assertEach(buffer, I32, count, (place, previous, key) -> place == 0 || (int) previous <= (int) key);
        assertThat(checksum)
                .isEqualTo(LongStream.range(0, count)
                        .parallel()
                        .map(index -> mix(key(index) & 0xffff_ffffL))
                        .sum());
    }

    /** Returns a checksum of the elements, which their order does not change. */
    private long assertEach(Client.Held buffer, KeyType type, long count, Rule rule) {
        return sumOver(count, (from, elements) -> {
            int lead = from > 0 ? 1 : 0;
            var read = MemorySegment.ofArray(
                    client.read(buffer, (from - lead) * type.bytes(), (long) (elements + lead) * type.bytes())
                            .toByteArray());
            long checksum = 0;
            long previous = type.get(read, 0);
            for (int i = 0; i < elements; i++) {
                long element = type.get(read, i + lead);
                if (!rule.holds(from + i, previous, element)) {
                    throw new AssertionError("element %d is %d, after %d".formatted(from + i, element, previous));
                }
                checksum += mix(element);
                previous = element;
            }
            return checksum;
        });
    }

    private static long sumOver(long count, Range range) {
        return LongStream.range(0, Math.ceilDiv(count, STEP))
                .parallel()
                .map(step -> {
                    try {
                        return range.visit(step * STEP, (int) Math.min(STEP, count - step * STEP));
                    } catch (Exception e) {
                        throw new AssertionError(e);
                    }
                })
                .sum();
    }
}

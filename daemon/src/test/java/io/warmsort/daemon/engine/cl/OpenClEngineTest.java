package io.warmsort.daemon.engine.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.warmsort.daemon.engine.SortArrays;
import io.warmsort.daemon.engine.SortChecks;
import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.engine.Sorter;
import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.plan.ItemFormat;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.daemon.plan.SortTuning;
import io.warmsort.ffi.DriverException;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.SortTask;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OpenClEngineTest {
    private final SortEngine engine = TestDevice.engine();

    @Test
    void aSortCancelledHalfWayLeavesItsInputAndTheEngineWhole() {
        int count = 5_000_000;
        var keys = SortChecks.keys(KeyType.U32, Distribution.UNIFORM, count);
        var after = SortChecks.keys(KeyType.U32, Distribution.ALL_EQUAL, count);
        SortPlan plan = SortPlan.of(SortSpec.ofKeys(DType.U32, false, count), Algorithm.RADIX);
        var checks = new AtomicInteger();
        try (var input = engine.allocate(keys.byteSize());
                var output = engine.allocate(keys.byteSize());
                var scratch = engine.allocate(engine.scratchBytes(plan))) {
            input.write(0, keys);
            assertThatThrownBy(() -> engine.sort(plan, SortArrays.ofKeys(input, output, scratch), () -> {
                        if (checks.incrementAndGet() == 7) {
                            throw new CancellationException();
                        }
                    }))
                    .isInstanceOf(CancellationException.class);
            input.read(0, after);
        }
        assertThat(after.mismatch(keys)).isEqualTo(-1);
        SortChecks.assertSorts(engine, Algorithm.RADIX, KeyType.U32, false, keys, "after a cancellation");
    }

    @Test
    void sortsWhileOtherThreadsTakeFillAndFreeMemory() throws Exception {
        var bytes = SortChecks.keys(KeyType.U8, Distribution.UNIFORM, 300_000);
        var sorting = new AtomicBoolean(true);
        Callable<Integer> churn = () -> {
            var back = MemorySegment.ofArray(new byte[300_000]);
            int rounds = 0;
            for (; rounds == 0 || sorting.get(); rounds++) {
                try (var storage = engine.allocate(bytes.byteSize())) {
                    storage.write(0, bytes);
                    storage.read(0, back.fill((byte) 0));
                }
                assertThat(back.mismatch(bytes)).isEqualTo(-1);
            }
            return rounds;
        };
        try (var threads = Executors.newCachedThreadPool()) {
            SortChecks.assertSortsAll(engine, Algorithm.RADIX, KeyType.U32, 30_000);
            var churners = Stream.generate(() -> threads.submit(churn)).limit(4).toList();
            try {
                for (int count = 30_000; count < 30_005; count++) {
                    SortChecks.assertSortsAll(engine, Algorithm.RADIX, KeyType.U32, count);
                }
            } finally {
                sorting.set(false);
            }
            for (var churner : churners) {
                assertThat(churner.get()).isPositive();
            }
        }
    }

    @Test
    void clearsWordsOnBothSidesOf2GiB() {
        long start = (1L << 31) - (3 << 20);
        int length = 8 << 20;
        assumeTrue(engine.facts().largestBufferBytes() >= start + length, "needs a buffer beyond 2 GiB");
        var back = MemorySegment.ofArray(new byte[length]);
        try (var storage = engine.allocate(start + length)) {
            for (int skipped : new int[] {4, 4 << 20}) {
                var expected = MemorySegment.ofArray(new byte[length]).fill((byte) 7);
                storage.write(start, expected);
                storage.clearWords(start + skipped, length - skipped - 4);
                expected.asSlice(skipped, length - skipped - 4).fill((byte) 0);
                storage.read(start, back);
                assertThat(back.mismatch(expected)).isEqualTo(-1);
            }
        }
    }

    @Test
    void aVariantThatTheDeviceCannotRunGivesWayToTheNext() {
        ItemFormat format = ItemFormat.keys(4);
        var portable = new Variant(format, SortTuning.portable(format), false);
        var impossible = new Variant(
                format, new SortTuning(256, 256, 16, 256, 540, 1 << 17, 1, 256, 256, List.of(8192), 1), false);
        try (var stuck = OpenClEngine.open(TestDevice.device(), _ -> List.of(impossible))) {
            assertThatThrownBy(() -> SortChecks.assertSortsAll(stuck, Algorithm.RADIX, KeyType.F32, 1))
                    .isInstanceOf(DriverException.class);
        }
        try (var fallen = OpenClEngine.open(TestDevice.device(), _ -> List.of(impossible, portable))) {
            SortChecks.assertSortsAll(fallen, Algorithm.RADIX, KeyType.F32, 500_001);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 8, 64})
    void theBitonicSortTakesAnyGroupSize(int threads) {
        inGroupsOf(threads)
                .verify(SortTask.of(KeyType.F32, new Layout.Axis(3, 2501, 1)).indices(4), Distribution.ZIPF);
    }

    @Test
    void aGroupSizeBeyondTheDeviceIsRefusedByName() {
        assertThatThrownBy(
                        () -> inGroupsOf(1 << 20).verify(SortTask.of(KeyType.U32, Layout.flat(9)), Distribution.ZIPF))
                .hasMessageStartingWith("work_group_size is 1048576, but this device allows at most");
    }

    private Sorter inGroupsOf(int threads) {
        return new Sorter(engine, spec -> new SortPlan(spec, Algorithm.BITONIC, OptionalInt.of(threads), false));
    }
}

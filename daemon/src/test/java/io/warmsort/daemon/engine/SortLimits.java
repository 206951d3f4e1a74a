package io.warmsort.daemon.engine;

import static io.warmsort.workloads.Distribution.DISTINCT_1000;
import static io.warmsort.workloads.Distribution.REVERSED;
import static io.warmsort.workloads.Distribution.SOME_NANS;
import static io.warmsort.workloads.Distribution.UNIFORM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.job.Nans;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.SortTask;
import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Sizes past what one dispatch or binding of lavapipe can reach: 65,535 groups and 128 MiB. */
public abstract class SortLimits extends SortCases {
    private static final long BINDING_BYTES = 128 << 20;

    /** A row as long as is wanted, if the algorithm takes it and the device can afford it. */
    private long rowOf(long wanted) {
        long affordable = algorithm() == Algorithm.BITONIC && !engine().facts().gpu() ? 300_001 : wanted;
        return Math.min(Math.min(wanted, affordable), algorithm().longestRow());
    }

    /** PoCL and the CPU engine have no such limit, and would only be slow. */
    private boolean crossesBindings() {
        return engine().facts().gpu() || engine().facts().engine() == EngineKind.VULKAN;
    }

    @Test
    void sortsMillionsOfTinyRows() {
        long rows = crossesBindings() ? BINDING_BYTES / 8 + 3 : 1_000_003;

        sorter().verify(SortTask.of(KeyType.U32, new Layout.Axis(rows, 2, 1)), UNIFORM);
    }

    @Test
    void sortsMillionsOfTinySegments() {
        var segments = Layout.Segments.ofLengths(LongStream.range(0, 2_000_000).map(row -> row * row % 5));

        sorter().verify(SortTask.of(KeyType.F32, segments).indices(4), SOME_NANS);
    }

    @Test
    void sortsMoreRowsThanADispatchHasGroups() {
        sorter().verify(
                        SortTask.of(KeyType.U32, new Layout.Axis(65_539, 33, 1))
                                .indices(4)
                                .limit(20),
                        DISTINCT_1000);
    }

    @Test
    void movesMoreValuesThanABindingHolds() {
        int width = 16_385;

        sorter().verify(
                        SortTask.of(KeyType.U32, new Layout.Axis(BINDING_BYTES / width / 100 + 1, 100, 1))
                                .values(width),
                        UNIFORM);
    }

    @Test
    void sortsARowLongerThanABinding() {
        assumeTrue(algorithm().longestRow() > BINDING_BYTES, "the algorithm takes no such row");
        assumeTrue(crossesBindings(), "this driver has no bindings");

        sorter().verify(SortTask.of(KeyType.U64, Layout.flat(BINDING_BYTES / 8 + 12_345)), UNIFORM);
    }

    @Test
    void sortsAFewHugeSegmentsAmongTinyOnes() {
        long huge = rowOf(engine().facts().gpu() ? 5_000_001 : 200_001);
        var segments = Layout.Segments.ofLengths(LongStream.of(3, huge, 0, 1, huge / 3, 700, 2));

        sorter().verify(SortTask.of(KeyType.F32, segments).indices(8).descending(true), SOME_NANS);
        sorter().verify(SortTask.of(KeyType.I64, segments).values(4).limit(1024), REVERSED);
    }

    @Test
    void leavesTenMillionSortedKeysAsTheyAre() {
        var task = SortTask.of(KeyType.I32, Layout.flat(rowOf(10_000_001)));

        sorter().verify(task, (_, index, _, _) -> index);
    }

    @Test
    void givesIndicesPastTheLargestInt() {
        long count = (1L << 31) + 3;
        assumeTrue(engine().facts().gpu() && algorithm() == Algorithm.RADIX, "needs a real GPU and its fastest sort");
        SortPlan plan = plan(Sorter.spec(
                SortTask.of(KeyType.U8, Layout.flat(count)).indices(8).omitKeys(), Nans.LAST));
        MemorySegment ones = Sorter.bytes(64 << 20).fill((byte) 1);
        var first = new long[3];
        var last = new long[1];
        try (var keys = engine().allocate(count);
                var indices = engine().allocate(count * Long.BYTES);
                var scratch = engine().allocate(engine().scratchBytes(plan))) {
            for (long at = 0; at < count; at += ones.byteSize()) {
                keys.write(at, ones.asSlice(0, Math.min(ones.byteSize(), count - at)));
            }
            keys.write(count - 1, Sorter.bytes(1));
            engine().sort(plan, new SortArrays(keys, scratch, scratch, indices, scratch, scratch), Cancellation.NEVER);
            indices.read(0, MemorySegment.ofArray(first));
            indices.read((count - 1) * Long.BYTES, MemorySegment.ofArray(last));
        }
        assertThat(first).containsExactly(2_147_483_650L, 0, 1);
        assertThat(last).containsExactly(2_147_483_649L);
    }
}

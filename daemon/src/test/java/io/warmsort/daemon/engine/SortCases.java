package io.warmsort.daemon.engine;

import static io.warmsort.workloads.KeyType.F32;
import static io.warmsort.workloads.KeyType.F64;
import static io.warmsort.workloads.KeyType.I32;
import static io.warmsort.workloads.KeyType.U32;
import static java.lang.Float.NaN;
import static java.lang.Float.POSITIVE_INFINITY;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.Nans;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.SortTask;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

/** Cases that other GPU sorts have got wrong, with the right results written out. */
public abstract class SortCases {
    private static final float MINUS_NAN = Float.intBitsToFloat(0xffc00000);

    protected abstract SortEngine engine();

    protected abstract Algorithm algorithm();

    protected SortPlan plan(SortSpec spec) {
        return SortPlan.of(spec, algorithm());
    }

    protected final Sorter sorter() {
        return new Sorter(engine(), this::plan);
    }

    @Test
    void sortsAColumnWithANan() {
        var column = SortTask.of(F32, new Layout.Axis(1, 3, 1));
        var columns = SortTask.of(F32, new Layout.Axis(1, 3, 2));

        assertThat(run(column, floats(3, NaN, 1)).keys().toArray(JAVA_FLOAT_UNALIGNED))
                .containsExactly(1, 3, NaN);
        assertThat(run(columns, floats(3, 6, NaN, 5, 1, 4)).keys().toArray(JAVA_FLOAT_UNALIGNED))
                .containsExactly(1, 4, 3, 5, NaN, 6);
    }

    @Test
    void zerosAndNansTieInAnArgsort() {
        var keys = floats(2, NaN, 0, -0f, MINUS_NAN, 2, -POSITIVE_INFINITY, POSITIVE_INFINITY);
        var task = SortTask.of(F32, Layout.flat(8));

        assertThat(argsort(SortTask.of(F32, Layout.flat(4)), floats(0, -0f, 0, -1)))
                .containsExactly(3, 0, 1, 2);
        assertThat(argsort(task, keys)).containsExactly(6, 2, 3, 0, 5, 7, 1, 4);
        assertThat(argsort(task.descending(true), keys)).containsExactly(7, 0, 5, 2, 3, 6, 1, 4);
        assertThat(argsort(task.descending(true).nansFirst(true), keys)).containsExactly(1, 4, 7, 0, 5, 2, 3, 6);
        assertThat(argsort(task.descending(true).limit(3), keys)).containsExactly(7, 0, 5);
    }

    @Test
    void extremeIntegersAreNeitherNegatedNorTakenForPadding() {
        assertThat(argsort(SortTask.of(I32, Layout.flat(4)).descending(true), ints(4, Integer.MIN_VALUE, 4, 9)))
                .containsExactly(3, 0, 2, 1);
        assertThat(argsort(SortTask.of(U32, Layout.flat(3)), ints(-1, 3, 0))).containsExactly(2, 1, 0);
    }

    @Test
    void sortsLengthsThatAreNoPowerOfTwo() {
        var nine = ints(1, 2, 7, 4, 5, 6, 8, 3, 9);

        assertThat(sorted(Layout.flat(3), false, ints(1, -1, 0))).containsExactly(-1, 0, 1);
        assertThat(sorted(Layout.flat(3), true, ints(1, -1, 0))).containsExactly(1, 0, -1);
        assertThat(sorted(Layout.flat(9), false, nine)).containsExactly(1, 2, 3, 4, 5, 6, 7, 8, 9);
        assertThat(sorted(Layout.flat(9), true, nine)).containsExactly(9, 8, 7, 6, 5, 4, 3, 2, 1);
        var doubles = SortTask.of(F64, Layout.flat(Math.min(37_985, algorithm().longestRow())));
        sorter().verify(doubles, Distribution.NORMAL);
        sorter().verify(doubles.descending(true), Distribution.NORMAL);
    }

    @Test
    void sortsSegmentsAroundAnEmptyOne() {
        var segments = new Layout.Segments(0, 2, 2, 5);

        assertThat(sorted(segments, false, ints(9, 1, 4, 2, 3))).containsExactly(1, 9, 2, 3, 4);
        assertThat(argsort(SortTask.of(I32, segments), ints(9, 1, 4, 2, 3))).containsExactly(1, 0, 1, 2, 0);
    }

    @Test
    void rejectsANanByItsIndex() {
        var task = SortTask.of(F32, Layout.flat(2));

        assertThatThrownBy(() -> sorter().run(task, Nans.REJECT, task.inputIn(floats(1, NaN))))
                .isInstanceOf(JobException.class)
                .hasMessageContaining("index 1 ");
    }

    private int[] sorted(Layout layout, boolean descending, MemorySegment keys) {
        return run(SortTask.of(I32, layout).descending(descending), keys).keys().toArray(JAVA_INT_UNALIGNED);
    }

    private long[] argsort(SortTask task, MemorySegment keys) {
        return run(task.indices(Long.BYTES).omitKeys(), keys).indices().toArray(JAVA_LONG_UNALIGNED);
    }

    private SortTask.Output run(SortTask task, MemorySegment keys) {
        return sorter().run(task, task.hasNansFirst() ? Nans.FIRST : Nans.LAST, task.inputIn(keys));
    }

    private static MemorySegment floats(float... keys) {
        return MemorySegment.ofArray(keys);
    }

    private static MemorySegment ints(int... keys) {
        return MemorySegment.ofArray(keys);
    }
}

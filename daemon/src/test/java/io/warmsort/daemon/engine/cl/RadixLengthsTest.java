package io.warmsort.daemon.engine.cl;

import static io.warmsort.daemon.engine.SortChecks.assertSorts;
import static io.warmsort.daemon.engine.SortChecks.assertSortsAll;
import static io.warmsort.daemon.engine.SortChecks.keys;

import io.warmsort.daemon.engine.Sorter;
import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.plan.ItemFormat;
import io.warmsort.daemon.plan.SortTuning;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.SortTask;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The lengths at which the radix sort changes its way of working. */
class RadixLengthsTest {
    private static SortTuning tuning(ItemFormat format) {
        return Variant.candidates(TestDevice.device(), format).getFirst().tuning();
    }

    private static IntStream aroundBoundaries(SortTuning tuning) {
        int batch = tuning.countThreads() * tuning.countItems();
        return IntStream.concat(
                        tuning.leafThreads().stream().mapToInt(threads -> threads * SortTuning.RUN),
                        IntStream.of(Leaves.SHORT_ROW, tuning.tileItems(), 2 * tuning.tileItems(), batch, 2 * batch))
                .flatMap(boundary -> IntStream.rangeClosed(boundary - 1, boundary + 1))
                .distinct();
    }

    private static int longestSingleLevel(SortTuning tuning) {
        return 384 * tuning.leafTarget();
    }

    @ParameterizedTest
    @EnumSource
    void aroundEveryLeafAndTile(KeyType type) {
        IntStream.concat(IntStream.of(0, 1), aroundBoundaries(tuning(ItemFormat.keys(type.bytes()))))
                .forEach(count -> assertSortsAll(TestDevice.engine(), Algorithm.RADIX, type, count));
    }

    @ParameterizedTest
    @EnumSource
    void whereCountingStartsToLookAhead(KeyType type) {
        int count = longestSingleLevel(tuning(ItemFormat.keys(type.bytes())));
        var keys = keys(type, Distribution.NORMAL, count);
        assertSorts(TestDevice.engine(), Algorithm.RADIX, type, false, keys, "normal");
        assertSortsAll(TestDevice.engine(), Algorithm.RADIX, type, count + 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"F32", "I64"})
    void withValuesInRowsOfAllThoseLengths(KeyType type) {
        SortTuning tuning = tuning(new ItemFormat(type.bytes(), true, true));
        var lengths = IntStream.concat(aroundBoundaries(tuning), IntStream.of(longestSingleLevel(tuning) + 1));
        SortTask task = SortTask.of(type, Layout.Segments.ofLengths(lengths.asLongStream()))
                .values(4);
        for (Distribution distribution : Distribution.values()) {
            Sorter.of(TestDevice.engine(), Algorithm.RADIX).verify(task, distribution);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"UNIFORM", "MOSTLY_ZEROS", "AND_3"})
    void beyondWhatOneCountCanSplit(Distribution distribution) {
        SortTuning portable = SortTuning.portable(ItemFormat.keys(4));
        int count = 2 * (portable.leafTarget() << portable.counterBits());
        Sorter.of(TestDevice.engine(), Algorithm.RADIX)
                .verify(SortTask.of(KeyType.I32, Layout.flat(count)), distribution);
    }

    /** A sample cannot see one pair out of order, wherever the groups' shares meet. */
    @Test
    void whereOnlyOnePairIsOutOfOrder() {
        int tile = tuning(ItemFormat.keys(4)).tileItems();
        int count = 5 * tile + 1;
        Sorter radix = Sorter.of(TestDevice.engine(), Algorithm.RADIX);
        SortTask task = SortTask.of(KeyType.U32, Layout.flat(count));
        for (int low : new int[] {1, tile - 1, tile, tile + 1, 2 * tile, 3 * tile, count - 1, count}) {
            KeySource almost = (_, index, _, _) -> index + (index == low ? 0 : 2);
            radix.verify(task, almost);
            radix.verify(task.indices(4).values(4), almost);
        }
    }

    /** So that hosts without such a GPU test its sizes too. */
    @Test
    void withTheLargeTuningOnPortablePrimitives() {
        SortTuning large = SortTuning.large(ItemFormat.keys(8));
        try (var engine =
                OpenClEngine.open(TestDevice.device(), format -> List.of(new Variant(format, large, false)))) {
            IntStream.concat(aroundBoundaries(large), IntStream.of(longestSingleLevel(large) + 1))
                    .forEach(count -> assertSortsAll(engine, Algorithm.RADIX, KeyType.F64, count));
        }
    }
}

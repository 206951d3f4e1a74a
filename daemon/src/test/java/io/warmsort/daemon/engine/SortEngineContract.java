package io.warmsort.daemon.engine;

import static io.warmsort.daemon.engine.SortChecks.keys;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.Nans;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.LinearCheck;
import io.warmsort.workloads.SortTask;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The conformance suite: every job, on one algorithm of one engine. All are held against one oracle, which allows one
 * result, so all give the same bytes.
 */
public abstract class SortEngineContract extends SortLimits {
    /** Long enough for the algorithm's passes through global memory, and short enough to sort hundreds of times. */
    private int usualRow() {
        return switch (algorithm()) {
            case RADIX, ARRAYS_SORT -> 37_985;
            case MERGE, BITONIC -> 9_001;
            case ODD_EVEN -> 1_201;
            case BUBBLE -> 101;
        };
    }

    @ParameterizedTest
    @EnumSource
    void sortsEveryDistribution(KeyType type) {
        boolean descending = false;
        for (var source : SortChecks.sources().entrySet()) {
            descending = !descending;
            SortTask alone = SortTask.of(type, Layout.flat(usualRow())).descending(descending);
            SortTask stable = alone.descending(!descending).indices(4);
            sorter().verify(alone, Sorter.input(alone, source.getValue()), source.getKey());
            sorter().verify(stable, Sorter.input(stable, source.getValue()), source.getKey());
        }
    }

    @ParameterizedTest
    @EnumSource
    void keepsExtremeBitPatternsInEveryOrder(KeyType type) {
        for (int order = 0; order < 4; order++) {
            SortTask task = SortTask.of(type, Layout.flat(order % 3 == 0 ? usualRow() : 99))
                    .descending(order % 2 == 1)
                    .nansFirst(order >= 2);
            for (SortTask job : List.of(
                    task, task.indices(8), task.values(4).limit(task.layout().keys() * 2 / 3))) {
                sorter().verify(job, extremes(type));
            }
        }
    }

    @Test
    void sortsNothingAndNextToNothing() {
        for (Layout layout : List.of(
                Layout.flat(0),
                Layout.flat(1),
                Layout.flat(2),
                new Layout.Axis(0, 5, 1),
                new Layout.Axis(3, 0, 2),
                new Layout.Axis(2, 5, 0),
                new Layout.Axis(7, 1, 3),
                new Layout.Segments(0),
                new Layout.Segments(0, 0, 0),
                new Layout.Segments(0, 0, 1, 1))) {
            SortTask task = SortTask.of(KeyType.F32, layout);
            for (SortTask job :
                    List.of(task, task.indices(8).values(3), task.limit(0).indices(4), task.limit(1))) {
                sorter().verify(job, Distribution.UNIFORM);
            }
        }
    }

    @Test
    void sortsRowsAroundEveryPowerOfTwo() {
        for (int power = 2; power <= usualRow(); power *= 2) {
            for (int length = power - 1; length <= power + 1; length++) {
                var rows = new Layout.Axis(3, length, 1);
                sorter().verify(SortTask.of(KeyType.U32, rows), Distribution.UNIFORM);
                sorter().verify(SortTask.of(KeyType.F32, rows).indices(4), Distribution.DISTINCT_SQRT);
                sorter().verify(SortTask.of(KeyType.I64, Layout.flat(length)).values(4), Distribution.AND_5);
            }
        }
    }

    @Test
    void selectsAnyNumberOfKeysAmongTies() {
        int length = usualRow();
        for (long limit : new long[] {1, 2, 16, 17, 1024, length / 2, length - 1, length, length + 1}) {
            for (Distribution source : List.of(Distribution.SOME_NANS, Distribution.DISTINCT_2, Distribution.SORTED)) {
                SortTask task = SortTask.of(KeyType.F32, new Layout.Axis(1 + limit % 2, length, 1))
                        .descending(true)
                        .limit(limit);
                sorter().verify(limit % 3 == 0 ? task : task.indices(8), source);
            }
        }
    }

    @Test
    void movesValuesOfAnyWidth() {
        for (int width : new int[] {1, 2, 3, 4, 6, 8, 12, 16, 33}) {
            sorter().verify(
                            SortTask.of(KeyType.U32, Layout.flat(usualRow())).values(width),
                            Distribution.DISTINCT_1000);
            sorter().verify(
                            SortTask.of(KeyType.F64, new Layout.Axis(2, 41, 3))
                                    .values(width)
                                    .omitKeys(),
                            Distribution.MOSTLY_ZEROS);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"F16", "F32", "F64", "TIME"})
    void rejectsTheFirstNanOfTheArrayAndNothingElse(KeyType type) {
        SortTask task =
                SortTask.of(type, new Layout.Axis(2, usualRow(), 3)).indices(4).limit(5);
        SortTask.Input input = Sorter.input(task, Distribution.NORMAL);
        assertThat(LinearCheck.fault(task, input, sorter().run(task, Nans.REJECT, input)))
                .isEmpty();

        // The later NaN is in an earlier row.
        long first = 3L * (usualRow() / 2) + 2;
        long nan = type == KeyType.TIME ? Long.MIN_VALUE : -1;
        LongStream.of(first, first + 1, task.layout().keys() - 1).forEach(index -> type.set(input.keys(), index, nan));
        assertThatThrownBy(() -> sorter().run(task, Nans.REJECT, input))
                .isInstanceOf(JobException.class)
                .hasMessageContaining("index " + first + " ");
    }

    @Property(tries = 60, seed = "1")
    void sortsClustersOfAnyWidth(
            @ForAll KeyType type,
            @ForAll boolean descending,
            @ForAll @IntRange(max = 1000) int thousandths,
            @ForAll @Size(min = 1, max = 12) List<Long> centres,
            @ForAll @IntRange(max = 63) int narrowest) {
        KeySource clusters = (_, _, _, random) ->
                centres.get(random.nextInt(centres.size())) + (random.nextLong() >> random.nextInt(narrowest, 64));
        sorter().verify(
                        SortTask.of(type, Layout.flat(usualRow() * thousandths / 1000))
                                .descending(descending),
                        clusters);
    }

    @Property(tries = 150, seed = "2")
    void doesAnyJob(@ForAll KeyType type, @ForAll Distribution source, @ForAll long seed) {
        var random = new SplittableRandom(seed);
        long length = (long) Math.pow(usualRow(), random.nextDouble());
        long rows = 1 + random.nextLong(Math.min(300, 2L * usualRow() / length));
        Layout layout = switch (random.nextInt(4)) {
            case 0 -> new Layout.Axis(rows, length, 1);
            case 1 -> new Layout.Axis(1 + rows / 4, length, 2 + random.nextInt(4));
            case 2 -> Layout.Segments.ofLengths(random.longs(rows, 0, length + 1));
            default -> Layout.powerLaw(rows * length, usualRow(), seed);
        };
        SortTask task = SortTask.of(type, layout)
                .descending(random.nextBoolean())
                .nansFirst(random.nextBoolean())
                .limit(random.nextBoolean() ? Long.MAX_VALUE : random.nextLong(length + 2))
                .indices(4 * random.nextInt(3))
                .values(random.nextBoolean() ? 0 : 1 + random.nextInt(9));
        sorter().verify(
                        task.isStable() && random.nextBoolean() ? task.omitKeys() : task,
                        random.nextInt(4) == 0 ? extremes(type) : source);
    }

    @Test
    void sortsInPlaceAndLeavesTheRestOfTheStorage() {
        for (Layout layout : List.of(
                Layout.flat(Math.min(3L * usualRow(), algorithm().longestRow())),
                new Layout.Axis(2, 77, 3),
                Layout.powerLaw(5000, usualRow(), 1))) {
            SortTask task = SortTask.of(KeyType.F16, layout);
            SortPlan plan = plan(Sorter.spec(task, Nans.LAST));
            var keys = keys(KeyType.F16, Distribution.UNIFORM, (int) layout.keys() + 1);
            var result = Sorter.bytes(keys.byteSize());
            try (var storage = engine().allocate(keys.byteSize());
                    var scratch = engine().allocate(engine().scratchBytes(plan))) {
                storage.write(0, keys);
                engine().sort(plan, SortArrays.ofKeys(storage, storage, scratch), Cancellation.NEVER);
                storage.read(0, result);
            }
            assertThat(LinearCheck.fault(task, task.inputIn(keys), task.outputIn(result)))
                    .as("%s", layout)
                    .isEmpty();
            assertThat(KeyType.F16.get(result, layout.keys())).isEqualTo(KeyType.F16.get(keys, layout.keys()));
        }
    }

    @Test
    void movesBytesAtAnyOffset() {
        var bytes = keys(KeyType.U8, Distribution.UNIFORM, 2_500_001);
        var result = MemorySegment.ofArray(new byte[2_500_001]);
        try (var first = engine().allocate(3_000_000);
                var second = engine().allocate(3_000_000)) {
            first.write(7, bytes);
            first.copyTo(7, second, 1001, bytes.byteSize());
            second.read(1001, result);
        }
        assertThat(result.mismatch(bytes)).isEqualTo(-1);
    }

    /** The neighbours of both zeros and both infinities: the ends of the integers, the smallest floats and many NaNs. */
    private static KeySource extremes(KeyType type) {
        long sign = 1L << (type.bytes() * Byte.SIZE - 1);
        long infinity = switch (type.bytes()) {
            case 2 -> 0x7c00;
            case 4 -> 0x7f80_0000;
            default -> 0x7ff0_0000_0000_0000L;
        };
        long[] landmarks = {0, sign, infinity, sign | infinity};
        return (_, _, _, random) -> landmarks[random.nextInt(landmarks.length)] + random.nextInt(-2, 3);
    }
}

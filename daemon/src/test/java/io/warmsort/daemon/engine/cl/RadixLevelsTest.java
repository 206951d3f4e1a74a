package io.warmsort.daemon.engine.cl;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.engine.SortArrays;
import io.warmsort.daemon.engine.SortChecks;
import io.warmsort.daemon.engine.Sorter;
import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.Nans;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.LinearCheck;
import io.warmsort.workloads.SortTask;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The paths of the radix sort that only huge or unlucky rows take, reached by giving it few digits. */
class RadixLevelsTest {
    private static final OpenClEngine ENGINE = OpenClEngine.open(TestDevice.device(), TestDevice::fewDigits);
    private static final Sorter RADIX = Sorter.of(ENGINE, Algorithm.RADIX);

    @AfterAll
    static void close() {
        ENGINE.close();
    }

    @ParameterizedTest
    @EnumSource
    void scattersSeveralTimes(Distribution distribution) {
        SortTask keys = SortTask.of(KeyType.F32, new Layout.Axis(2, 50_001, 1));
        RADIX.verify(keys, distribution);
        RADIX.verify(keys.limit(20_000), distribution);
        RADIX.verify(SortTask.of(KeyType.F32, Layout.flat(450_001)).indices(4), distribution);
        // These indices are as wide as the items, which pass through them.
        RADIX.verify(keys.indices(8), distribution);
    }

    @ParameterizedTest
    @EnumSource
    void sortsLeavesOfSeveralTiles(Distribution distribution) {
        RADIX.verify(SortTask.of(KeyType.F32, Layout.flat(300_001)).indices(4), distribution);
    }

    @ParameterizedTest
    @EnumSource
    void collectsLongDigitsInLargerGroups(Distribution distribution) {
        RADIX.verify(SortTask.of(KeyType.F32, new Layout.Axis(3, 4001, 1)), distribution);
    }

    /** Rows with short ones between them, whose waves leave gaps. */
    @ParameterizedTest
    @EnumSource(names = {"UNIFORM", "ZIPF", "MOSTLY_ZEROS"})
    void scattersSeveralRowsInWaves(Distribution distribution) {
        var rows = Layout.Segments.ofLengths(LongStream.of(70_000, 3, 4000, 450_001, 900, 30_000));
        RADIX.verify(SortTask.of(KeyType.F32, rows).indices(4), distribution);
        RADIX.verify(SortTask.of(KeyType.F32, rows).limit(300_000), distribution);
    }

    /** The sample fits a line, under which this bucket is too long to deal. The first has no free memory before it. */
    @ParameterizedTest
    @ValueSource(ints = {0, 5})
    void copesWithOneLongBucket(int bucket) {
        int count = 448_000;
        KeySource bump = (_, index, _, random) ->
                index % 33 == 0 ? (long) bucket << 29 | random.nextLong(1L << 29) : random.nextLong(1L << 32);
        for (int i = 0; i < 3; i++) {
            RADIX.verify(SortTask.of(KeyType.U32, Layout.flat(count)).indices(4), bump);
        }
    }

    /** The least key is too rare to be filled, and so moves in a bucket of nearly two and a half times the mean. */
    @Test
    void makesHeadroomForTheLongestBucketOfOneKey() {
        KeySource saturated = (_, index, count, random) -> index < count * 3 / 10 ? 0 : random.nextLong(1L << 32);
        RADIX.verify(SortTask.of(KeyType.U32, Layout.flat(1 << 25)).limit(20_000), saturated);
    }

    @Test
    void needsNoSecondCopyToScatterTwice() {
        long count = 100_000_000;
        SortSpec spec = Sorter.spec(SortTask.of(KeyType.F32, Layout.flat(count)).indices(4), Nans.LAST);
        assertThat(ENGINE.scratchBytes(SortPlan.of(spec, Algorithm.RADIX))).isLessThan(count * Long.BYTES * 3 / 2);
    }

    @Test
    void startsAgainWhenABucketOutgrowsItsEstimate() {
        assertSometimesStartsAgain(SortTask.of(KeyType.F32, Layout.flat(1_100_000)), Distribution.ANTI_COUNT);
    }

    /** Each sort has a seed of its own. About one in five starts again, which shows in its number of launches. */
    private static void assertSometimesStartsAgain(SortTask task, Distribution distribution) {
        SortTask.Input input = Sorter.input(task, distribution);
        SortTask.Output output =
                task.outputIn(SortChecks.keys(KeyType.U8, Distribution.UNIFORM, (int) task.outputBytes()));
        SortSpec spec = Sorter.spec(task, Nans.LAST);
        SortPlan plan = SortPlan.of(spec, Algorithm.RADIX);
        Set<Integer> launchCounts = new HashSet<>();
        try (var keys = ENGINE.allocate(input.keys().byteSize());
                var sorted = ENGINE.allocate(input.keys().byteSize());
                var indices = ENGINE.allocate(output.indices().byteSize());
                var scratch = ENGINE.allocate(ENGINE.scratchBytes(plan))) {
            var target = spec.allowsInPlace() ? keys : sorted;
            for (int i = 0; i < 200 && launchCounts.size() < 2; i++) {
                var launches = new AtomicInteger();
                keys.write(0, input.keys());
                ENGINE.sort(
                        plan,
                        new SortArrays(keys, scratch, target, indices, scratch, scratch),
                        launches::incrementAndGet);
                target.read(0, output.keys());
                indices.read(0, output.indices());
                assertThat(LinearCheck.fault(task, input, output)).isEmpty();
                launchCounts.add(launches.get());
            }
        }
        assertThat(launchCounts).as("the numbers of launches").hasSizeGreaterThan(1);
    }
}

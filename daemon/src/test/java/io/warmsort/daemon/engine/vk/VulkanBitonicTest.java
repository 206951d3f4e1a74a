package io.warmsort.daemon.engine.vk;

import static io.warmsort.daemon.plan.NetworkStep.Kind.DISPERSE;
import static io.warmsort.daemon.plan.NetworkStep.Kind.FLIP;
import static io.warmsort.daemon.plan.NetworkStep.Kind.ODD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warmsort.daemon.engine.SortArrays;
import io.warmsort.daemon.engine.Sorter;
import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.plan.NetworkStep;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.daemon.plan.VulkanSortTuning;
import io.warmsort.daemon.plan.VulkanSortTuning.Shape;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.SortTask;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VulkanBitonicTest extends VulkanSortContract {
    private static final Shape SHAPE = new Shape(256, 4);

    @Override
    protected Algorithm algorithm() {
        return Algorithm.BITONIC;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 32, 1024})
    void theGroupSizeChangesNoResult(int threads) {
        verifyEachItemSize(
                new Sorter(engine(), spec -> new SortPlan(spec, algorithm(), OptionalInt.of(threads), false)));
    }

    @Test
    void refusesAGroupLargerThanTheDevices() {
        var plan = new SortPlan(SortSpec.ofKeys(DType.U32, false, 9), algorithm(), OptionalInt.of(1 << 16), false);

        assertThatThrownBy(() -> engine().scratchBytes(plan))
                .isInstanceOf(JobException.class)
                .hasMessageContaining("work_group_size is 65536");
    }

    @Test
    void oneDispatchAStepChangesNoResult() {
        verifyEachItemSize(new Sorter(engine(), spec -> new SortPlan(spec, algorithm(), OptionalInt.empty(), true)));
        assertThat(BitonicPasses.of(SHAPE, SHAPE, true, 1 << 24, SortSpec.ALL))
                .hasSize(24 * 25 / 2)
                .allMatch(pass -> pass.steps() == 1);
    }

    @Test
    void aSmallTopKDoesAFractionOfTheWorkOfASort() {
        assertThat(stepsOfItems(16)).isLessThan(stepsOfItems(SortSpec.ALL) / 10);
    }

    @Test
    void tinySubmissionsChangeNoResult() {
        verifyEachItemSize(Sorter.of(cramped(), algorithm()));
    }

    @Test
    void aLongJobStopsAtTheNextSubmissionOnceCancelled() {
        var plan = plan(SortSpec.ofKeys(DType.U32, false, 100_000));
        var looks = new AtomicInteger();
        Cancellation fifthLook = () -> {
            if (looks.incrementAndGet() == 5) {
                throw new CancellationException();
            }
        };
        try (var keys = engine().allocate(400_000);
                var scratch = engine().allocate(engine().scratchBytes(plan))) {
            assertThatThrownBy(() -> cramped().sort(plan, SortArrays.ofKeys(keys, keys, scratch), fifthLook))
                    .isInstanceOf(CancellationException.class);
        }
        sorter().verify(SortTask.of(KeyType.U32, Layout.flat(5000)), Distribution.UNIFORM);
    }

    @Test
    void showsOneStepAtATime() {
        assertStep(new NetworkStep(FLIP, 4), new byte[] {1, -2, 3, 4, 5}, 2, new byte[] {4, 3, -2, 1, 5});
        assertStep(new NetworkStep(FLIP, 8), new byte[] {1, -2, 3, 4, 5}, 1, new byte[] {1, -2, 3, 5, 4});
        assertStep(new NetworkStep(DISPERSE, 4), new byte[] {1, 4, 3, 4, 5}, 1, new byte[] {3, 4, 1, 4, 5});
        assertStep(new NetworkStep(ODD, 2), new byte[] {1, -2, 3, 4, 5}, 2, new byte[] {1, 3, -2, 5, 4});
    }

    private void assertStep(NetworkStep step, byte[] keys, int swaps, byte[] expected) {
        try (var storage = engine().allocate(keys.length)) {
            storage.write(0, MemorySegment.ofArray(keys));
            assertThat(engine().step(SortSpec.ofKeys(DType.I8, true, keys.length), step, storage))
                    .isEqualTo(swaps);
            storage.read(0, MemorySegment.ofArray(keys));
        }
        assertThat(keys).isEqualTo(expected);
    }

    private static long stepsOfItems(long limit) {
        return BitonicPasses.of(SHAPE, SHAPE, false, 1 << 24, limit).stream()
                .mapToLong(pass -> (long) pass.steps() << pass.places().bits())
                .sum();
    }

    private VulkanEngine cramped() {
        VulkanSortTuning usual = engine().sorter().tuning();
        var tuning = new VulkanSortTuning(
                usual.tile(), usual.global(), usual.sharedMemoryBytes(), usual.mostThreads(), 1 << 18);
        var sorter = new VulkanSorter(engine().device(), tuning);
        return new VulkanEngine(engine().device(), engine().traits(), engine().tuning(), sorter);
    }

    private static void verifyEachItemSize(Sorter sorter) {
        for (Layout layout : List.of(Layout.flat(20_011), Layout.powerLaw(20_000, 9_000, 1))) {
            sorter.verify(SortTask.of(KeyType.F32, layout), Distribution.SOME_NANS);
            sorter.verify(SortTask.of(KeyType.I16, layout).indices(4).limit(100), Distribution.UNIFORM);
            sorter.verify(SortTask.of(KeyType.F64, layout).values(4), Distribution.DISTINCT_1000);
        }
    }
}

package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.engine.SortArrays;
import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.memory.Storage;
import io.warmsort.daemon.plan.NetworkStep;
import io.warmsort.daemon.plan.RowSet;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.daemon.plan.VulkanSortTuning;
import io.warmsort.daemon.plan.VulkanSortTuning.Shape;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Every sort job on one device: packs the keys into items, sorts each set of rows, and emits the outputs. */
final class VulkanSorter {
    /** Kernels hold positions in 32 bits. */
    static final long MOST_KEYS = (1L << Integer.SIZE) - 1;

    private final OpenDevice device;
    private final VulkanSortTuning tuning;
    private final Set<SortTrial> passed = new HashSet<>();

    VulkanSorter(OpenDevice device, VulkanSortTuning tuning) {
        this.device = device;
        this.tuning = tuning;
    }

    OpenDevice device() {
        return device;
    }

    VulkanSortTuning tuning() {
        return tuning;
    }

    void warmUp() {
        for (int words = 1; words <= SortTrial.MOST_ITEM_WORDS; words++) {
            require(new SortTrial(Algorithm.BITONIC, words));
            require(new SortTrial(Algorithm.BUBBLE, words));
        }
        device.kernels.save();
    }

    long scratchBytes(SortPlan plan) {
        var layout = SortScratch.of(plan.spec(), plan.stepwise());
        tuning.require(plan.groupSize(), layout.itemBytes());
        return layout.bytes();
    }

    Duration sort(SortPlan plan, SortArrays arrays, Cancellation cancellation) {
        require(new SortTrial(
                plan.algorithm(), SortScratch.of(plan.spec(), plan.stepwise()).itemWords()));
        return run(plan, arrays, cancellation);
    }

    /** Sorts with kernels that may not have passed their trial. */
    Duration run(SortPlan plan, SortArrays arrays, Cancellation cancellation) {
        SortSpec spec = plan.spec();
        var layout = SortScratch.of(spec, plan.stepwise());
        var pacer = new Pacer(device.commands, tuning.submissionWork(), cancellation);
        Duration timedBefore = device.commands.timed();
        try {
            var run = new SortRun(device, pacer, layout, arrays);
            run.rejectNans();
            Rows outputRows = spec.outputRows();
            if (outputRows.keys() > 0) {
                var grouping = RowSet.byLength(spec.rows());
                run.uploadRows(outputRows, grouping);
                run.pack();
                grouping.sets().forEach(set -> run.sort(set, passes(plan, layout, set.longest())));
                run.emit(outputRows);
            }
            pacer.submit();
            return device.commands.timed().minus(timedBefore);
        } finally {
            device.commands.discard();
        }
    }

    long step(SortSpec spec, NetworkStep step, Storage keys) {
        var layout = SortScratch.of(spec, true);
        var pacer = new Pacer(device.commands, tuning.submissionWork(), Cancellation.NEVER);
        try (var scratch = device.allocate(layout.bytes())) {
            var run = new SortRun(device, pacer, layout, SortArrays.ofKeys(keys, keys, scratch));
            run.pack();
            long swaps = run.step(step);
            run.emit(spec.rows());
            pacer.submit();
            return swaps;
        } finally {
            device.commands.discard();
        }
    }

    private void require(SortTrial trial) {
        if (!passed.contains(trial)) {
            trial.run(this);
            passed.add(trial);
        }
    }

    private List<SortPass> passes(SortPlan plan, SortScratch layout, long longestRow) {
        long limit = plan.spec().limit();
        if (plan.algorithm() == Algorithm.BUBBLE) {
            return BubblePasses.of(longestRow, limit);
        }
        Shape tile = tuning.tile(plan.groupSize(), layout.itemBytes());
        return BitonicPasses.of(tile, tuning.global(), plan.stepwise(), longestRow, limit);
    }
}

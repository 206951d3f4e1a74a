package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.engine.vk.SortPass.Places;
import io.warmsort.daemon.plan.RowSet;
import io.warmsort.daemon.plan.VulkanSortTuning.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * Cuts the bitonic network into passes. Stage s is a flip on bit s and then disperses on each lower bit.
 *
 * <p>A top-k runs only the stages that sort runs of k, and then a tournament. A flip leaves the best k of two runs in
 * the first, the disperses put those in order, and the second run is out.
 */
final class BitonicPasses {
    /** Shorter runs would waste memory transactions, and could be shorter than what an invocation holds. */
    private static final int LEAST_RUN_BITS = 5;

    private final Shape tile;
    private final Shape global;
    private final Shape single;
    private final boolean stepwise;
    private final List<SortPass> passes = new ArrayList<>();

    private BitonicPasses(Shape tile, Shape global, boolean stepwise) {
        this.tile = tile;
        this.single = new Shape(tile.threads(), 1);
        this.global = stepwise ? single : global;
        this.stepwise = stepwise;
    }

    /** Unless they are stepwise, a full sort's passes start and end with a local one. */
    static List<SortPass> of(Shape tile, Shape global, boolean stepwise, long longestRow, long limit) {
        var network = new BitonicPasses(tile, global, stepwise);
        int rowBits = Math.max(1, RowSet.bitsFor(longestRow));
        var places = new Places(rowBits, Math.min(rowBits, Math.max(LEAST_RUN_BITS, RowSet.bitsFor(limit))), 0);
        network.sortRuns(places);
        network.selectRun(places);
        return network.passes;
    }

    private void sortRuns(Places places) {
        int localStages = Math.min(places.runBits(), localBits());
        if (localStages > 0) {
            addLocal(places, localStages - 1, true);
        }
        for (int stage = localStages; stage < places.runBits(); stage++) {
            merge(places, stage, true);
        }
    }

    private void selectRun(Places all) {
        for (Places left = all; left.bits() > left.runBits(); left = left.everyOtherRun()) {
            addGlobal(single, left, left.runBits(), 1, true);
            merge(left.everyOtherRun(), left.runBits() - 1, false);
        }
    }

    /** The steps from bit {@code first} down. */
    private void merge(Places places, int first, boolean flips) {
        int top = first;
        while (top >= localBits()) {
            int steps = Math.min(global.heldBits(), top + 1 - localBits());
            addGlobal(global, places, top, steps, flips && top == first);
            top -= steps;
        }
        if (top >= 0) {
            addLocal(places, top, false);
        }
    }

    private int localBits() {
        return stepwise ? 0 : tile.bits();
    }

    private void addLocal(Places places, int top, boolean flips) {
        int steps = flips ? (top + 1) * (top + 2) / 2 : top + 1;
        passes.add(new SortPass("bitonic_local", tile, places, top, steps, flips, steps + SortPass.CROSSING_COST));
    }

    private void addGlobal(Shape shape, Places places, int top, int steps, boolean flips) {
        passes.add(new SortPass("bitonic_global", shape, places, top, steps, flips, steps + SortPass.CROSSING_COST));
    }
}

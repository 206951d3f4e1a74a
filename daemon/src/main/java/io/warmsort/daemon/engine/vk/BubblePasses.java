package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.engine.vk.SortPass.Places;
import io.warmsort.daemon.plan.RowSet;
import io.warmsort.daemon.plan.VulkanSortTuning.Shape;
import java.util.ArrayList;
import java.util.List;

/** Cuts the bubble sort's sweeps into passes. */
final class BubblePasses {
    /** A tile that holds the longest row, and that every device has the shared memory for. */
    private static final Shape TILE = new Shape(128, 3);

    /** For one invocation in one pass. Lavapipe ends a shader's loops in silence after 65,535 rounds. */
    private static final int MOST_COMPARISONS = 1 << 15;

    private BubblePasses() {}

    static List<SortPass> of(long longestRow, long limit) {
        var places = Places.whole(RowSet.bitsFor(longestRow));
        int sweeps = (int) Math.min(longestRow, limit);
        int idleFactor = Math.max(1, SortPass.LANES << places.bits() >> TILE.bits());
        var passes = new ArrayList<SortPass>();
        for (int done = 0; done < sweeps; done += MOST_COMPARISONS >> places.bits()) {
            int now = Math.min(sweeps - done, MOST_COMPARISONS >> places.bits());
            long cost = 2L * now * idleFactor + SortPass.CROSSING_COST;
            passes.add(new SortPass("bubble", TILE, places, done, now, false, cost));
        }
        return passes;
    }
}

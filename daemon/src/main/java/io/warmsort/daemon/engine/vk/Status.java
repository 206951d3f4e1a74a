package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.plan.MatchPlan;
import io.warmsort.daemon.plan.MatchPlan.Prepared;
import io.warmsort.daemon.plan.MatchPlan.Search;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The host's copy of what the kernels report. */
record Status(MatchPlan plan, MemorySegment tallies, MemorySegment blockCounts) {
    /** A row that the plan's form cannot hold. */
    record Rejection(Prepared set, int row) {}

    Status(MatchPlan plan) {
        this(plan, words(MatchPlan.tallyBytes(plan.forward().size()) / Integer.BYTES), words(plan.filterBlocks()));
    }

    Optional<Rejection> firstRejection() {
        return plan.sets().stream()
                .filter(set -> tally(set.rejected()) != 0)
                .map(set -> new Rejection(set, ~tally(set.rejected())))
                .findFirst();
    }

    /** The queries that are left to the full scan. */
    int overflowed(Search search) {
        return tally(search.overflowCount());
    }

    /** Only with a filter. */
    List<Integer> matchCounts() {
        var counts = new ArrayList<Integer>();
        int block = 0;
        for (Search search : plan.forward()) {
            int count = 0;
            for (int end = block + plan.filterBlocks(search.query().count()); block < end; block++) {
                count += blockCounts.getAtIndex(ValueLayout.JAVA_INT, block);
            }
            counts.add(count);
        }
        return counts;
    }

    private int tally(long offset) {
        return tallies.get(ValueLayout.JAVA_INT, offset);
    }

    private static MemorySegment words(int count) {
        return MemorySegment.ofArray(new int[count]);
    }
}

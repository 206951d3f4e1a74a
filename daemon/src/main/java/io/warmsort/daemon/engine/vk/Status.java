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
record Status(MatchPlan plan, MemorySegment words) {
    /** A row that the plan's form cannot hold. */
    record Rejection(Prepared set, int row) {}

    Status(MatchPlan plan) {
        this(plan, MemorySegment.ofArray(new int[(int) (plan.statusBytes() / Integer.BYTES)]));
    }

    /** Only of f32 rows. */
    Optional<Rejection> firstRejection() {
        return plan.sets().stream()
                .filter(set -> word(set.rejected()) != 0)
                .map(set -> new Rejection(set, ~word(set.rejected())))
                .findFirst();
    }

    /** The queries that are left to the full scan. Only of f32 rows. */
    int overflowed(Search search) {
        return word(search.overflowCount());
    }

    /** Only with a filter. */
    List<Integer> matchCounts() {
        var counts = new ArrayList<Integer>();
        long at = plan.blockCounts();
        for (Search search : plan.forward()) {
            int count = 0;
            for (int left = plan.filterBlocks(search.query().count()); left > 0; left--, at += Integer.BYTES) {
                count += word(at);
            }
            counts.add(count);
        }
        return counts;
    }

    private int word(long offset) {
        return words.get(ValueLayout.JAVA_INT, offset);
    }
}

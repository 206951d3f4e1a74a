package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.plan.RowSet;
import java.util.Optional;

/**
 * Rows on their way through the kernels.
 *
 * @param survivors if not 0, a selection has cut each row to this length, and laid them end to end
 * @param packed where their items are; empty while they are still in the input
 */
record Batch(RowSet set, long survivors, Optional<Area> packed) {
    static Batch of(RowSet set) {
        return new Batch(set, 0, Optional.empty());
    }

    Batch in(Area area) {
        return new Batch(set, survivors, Optional.of(area));
    }

    long rows() {
        return set.rows();
    }

    long longest() {
        return survivors > 0 ? survivors : set.longest();
    }
}

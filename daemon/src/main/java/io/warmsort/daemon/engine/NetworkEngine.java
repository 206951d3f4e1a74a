package io.warmsort.daemon.engine;

import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.memory.Storage;
import io.warmsort.daemon.plan.NetworkStep;

/** An engine that can show a sorting network at work. */
public interface NetworkEngine extends SortEngine {
    /** Runs one step in place, on one row of keys alone that is not empty, and returns how many pairs it swapped. */
    long step(SortSpec spec, NetworkStep step, Storage keys);
}

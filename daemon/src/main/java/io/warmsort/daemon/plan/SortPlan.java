package io.warmsort.daemon.plan;

import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.SortSpec;
import java.util.OptionalInt;

/**
 * A sort and how one engine is to run it. The algorithm is one of that engine's, and takes rows of this length.
 *
 * @param groupSize the bitonic sort's work-group size, a power of two; empty leaves it to the engine
 * @param stepwise whether Vulkan's bitonic sort is to make one dispatch a step, to show what fusing them gains
 */
public record SortPlan(SortSpec spec, Algorithm algorithm, OptionalInt groupSize, boolean stepwise) {
    public static SortPlan of(SortSpec spec, Algorithm algorithm) {
        return new SortPlan(spec, algorithm, OptionalInt.empty(), false);
    }
}

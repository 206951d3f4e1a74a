package io.warmsort.daemon.plan;

import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.SortMethod;
import io.warmsort.daemon.job.SortSpec;

/** Chooses how a device is to run a sort. */
public final class SortPlanner {
    /** Up to this length, one invocation a row beats a network. */
    private static final int LONGEST_BUBBLE_ROW = 8;

    private SortPlanner() {}

    /** Refuses rows that would take the named algorithm quadratic time. */
    public static void requireFit(SortSpec spec, SortMethod method) {
        long longest = spec.rows().longest();
        method.algorithm().filter(named -> longest > named.longestRow()).ifPresent(named -> {
            Algorithm instead = named == Algorithm.BUBBLE ? Algorithm.BITONIC : Algorithm.RADIX;
            throw JobException.invalid(
                    "algorithm",
                    "a row has %d keys, but the %s algorithm takes at most %d: use %s"
                            .formatted(longest, named, named.longestRow(), instead));
        });
    }

    /** For a device of one of the method's {@linkplain SortMethod#ableEngines engines}. */
    public static SortPlan plan(SortSpec spec, SortMethod method, DeviceFacts device) {
        Algorithm algorithm = method.algorithm().orElseGet(() -> switch (device.engine()) {
            case OPENCL -> Algorithm.RADIX;
            case VULKAN -> spec.rows().longest() <= LONGEST_BUBBLE_ROW ? Algorithm.BUBBLE : Algorithm.BITONIC;
            case CPU -> Algorithm.ARRAYS_SORT;
        });
        return new SortPlan(spec, algorithm, method.groupSize(), method.stepwise());
    }
}

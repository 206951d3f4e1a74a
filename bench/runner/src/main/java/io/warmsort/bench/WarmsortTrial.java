package io.warmsort.bench;

import io.warmsort.client.JobStats;
import java.util.Locale;
import java.util.function.Supplier;

/** A trial of warmsort, which remarks on what ran. */
public abstract class WarmsortTrial implements Trial {
    private final Timing timing;
    private String whatRan = "";

    protected WarmsortTrial(Timing timing) {
        this.timing = timing;
    }

    /** Runs a job, and returns its kernel time or its wall time. */
    protected final double time(Supplier<JobStats> job) {
        long start = System.nanoTime();
        JobStats stats = job.get();
        long wall = System.nanoTime() - start;
        whatRan = "%s %s on %s"
                .formatted(stats.engine().name().toLowerCase(Locale.ROOT), stats.algorithm(), stats.device());
        return (timing == Timing.DEVICE ? stats.kernelTime().toNanos() : wall) / 1e6;
    }

    @Override
    public String remark(double medianMilliseconds) {
        return whatRan;
    }
}

package io.warmsort.daemon.engine;

import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.plan.SortPlan;
import java.time.Duration;

/** An engine that sorts. */
public interface SortEngine extends Engine {
    /** The most keys of one sort. Each of its arrays, the scratch memory too, must also fit one buffer. */
    long mostKeys();

    /**
     * The scratch memory that the plan needs. Any thread may ask.
     *
     * @throws io.warmsort.daemon.job.JobException if the device cannot run the plan, say for its work-group size
     */
    long scratchBytes(SortPlan plan);

    /**
     * Unless the device is lost, it is done with the arrays when this returns or throws.
     *
     * @return the time from the start of the first kernel to the end of the last, by the device's clock
     * @throws io.warmsort.daemon.job.JobException for a NaN that the job rejects, before any output is written
     */
    Duration sort(SortPlan plan, SortArrays arrays, Cancellation cancellation);
}

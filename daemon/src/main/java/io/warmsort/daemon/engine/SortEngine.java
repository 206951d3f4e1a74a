package io.warmsort.daemon.engine;

import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.memory.Storage;
import java.time.Duration;

/** An engine that sorts. */
public interface SortEngine extends Engine {
    /** The most keys that one call of {@link #sort} takes. */
    long mostKeys(DType type);

    /** The scratch memory that sorting so many keys needs. */
    long scratchBytes(DType type, long count);

    /**
     * Sorts the first {@code count} keys of {@code input} into {@code output}. They may be the same storage, whose
     * contents a failure then leaves undefined; otherwise the input is only read. Unless the device is lost, it is
     * done with all three when this returns or throws.
     *
     * @return the time from the start of the first kernel to the end of the last, by the device's clock
     */
    Duration sort(
            DType type,
            boolean descending,
            long count,
            Storage input,
            Storage output,
            Storage scratch,
            Cancellation cancellation);
}

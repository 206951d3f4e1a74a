package io.warmsort.daemon.job;

import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Waits that end on a time limit and on cancellation. Threads that call drivers are never interrupted instead. */
public final class Waiting {
    private static final long POLL_MILLIS = 50;

    private Waiting() {}

    /** Waits on a monitor that this thread holds, and returns whether the condition came true in time. */
    public static boolean until(Object monitor, BooleanSupplier condition, Duration limit, Cancellation cancellation) {
        long deadline = System.nanoTime() + limit.toNanos();
        cancellation.check();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            try {
                monitor.wait(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw JobException.cancelled();
            }
            cancellation.check();
        }
        return true;
    }
}

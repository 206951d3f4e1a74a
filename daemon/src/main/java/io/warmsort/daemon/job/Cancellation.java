package io.warmsort.daemon.job;

/** Lets long work learn, between its steps, that nobody waits for it any more. */
@FunctionalInterface
public interface Cancellation {
    Cancellation NEVER = () -> {};

    /** Throws if the job was cancelled. */
    void check();
}

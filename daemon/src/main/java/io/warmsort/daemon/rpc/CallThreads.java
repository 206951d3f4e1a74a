package io.warmsort.daemon.rpc;

import io.warmsort.daemon.job.JobException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Gives each call a platform thread, since it will wait and call drivers, and bounds how many there are. */
final class CallThreads {
    private static final int MOST_CALLS = 512;

    private final Semaphore vacancies = new Semaphore(MOST_CALLS);
    private final ExecutorService threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("warmsort-call-", 1).daemon().factory());

    /** Serves the call, and fails it with whatever the work throws. */
    void start(Call<?> call, Runnable work) {
        if (!vacancies.tryAcquire()) {
            call.fail(JobException.busy(MOST_CALLS + " calls are under way"));
            return;
        }
        try {
            threads.execute(() -> {
                try {
                    work.run();
                } catch (RuntimeException | Error e) {
                    call.fail(e);
                } finally {
                    vacancies.release();
                }
            });
        } catch (RejectedExecutionException e) {
            vacancies.release();
            call.fail(JobException.shuttingDown());
        }
    }

    /** Refuses new calls, and returns whether the others ended in time. */
    boolean drain(Duration limit) throws InterruptedException {
        threads.shutdown();
        return threads.awaitTermination(limit.toMillis(), TimeUnit.MILLISECONDS);
    }
}

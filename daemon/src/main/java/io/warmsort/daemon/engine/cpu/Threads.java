package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.job.Cancellation;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Spreads one job's work over the cores. */
record Threads(Cancellation cancellation) {
    interface SpanTask {
        void run(long from, long to);
    }

    /** Even when it throws, every thread has finished, so the job's memory can be freed. A bare stream would not wait. */
    void inSpans(long count, long span, SpanTask task) {
        var failure = new AtomicReference<@Nullable Throwable>();
        LongStream.range(0, Math.ceilDiv(count, span)).parallel().forEach(i -> {
            try {
                if (failure.get() == null) {
                    cancellation.check();
                    task.run(i * span, Math.min((i + 1) * span, count));
                }
            } catch (RuntimeException | Error e) {
                failure.set(e);
            }
        });
        switch (failure.get()) {
            case RuntimeException e -> throw e;
            case Error e -> throw e;
            case null, default -> {}
        }
    }
}

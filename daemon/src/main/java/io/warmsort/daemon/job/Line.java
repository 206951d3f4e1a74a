package io.warmsort.daemon.job;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.BooleanSupplier;

/** Serves waiting jobs in the order of their arrival. Every call needs the monitor that guards what they wait for. */
public final class Line {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Object monitor;
    private final String awaited;
    private final Deque<Thread> waiting = new ArrayDeque<>();

    public Line(Object monitor, String awaited) {
        this.monitor = monitor;
        this.awaited = awaited;
    }

    /** Returns when all earlier jobs have left the line and the condition holds. */
    public void await(BooleanSupplier condition, Cancellation cancellation) {
        Thread self = Thread.currentThread();
        waiting.addLast(self);
        try {
            BooleanSupplier served = () -> self.equals(waiting.peekFirst()) && condition.getAsBoolean();
            if (!Waiting.until(monitor, served, PATIENCE, cancellation)) {
                throw JobException.busy("other jobs have held %s for %d s".formatted(awaited, PATIENCE.toSeconds()));
            }
        } finally {
            waiting.remove(self);
            monitor.notifyAll();
        }
    }
}

package io.warmsort.daemon.engine.cl;

import io.warmsort.ffi.opencl.ClEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The commands of one job on an in-order queue. Closing it waits until the device is done with them. */
final class Timeline implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Timeline.class);

    private final List<ClEvent> events = new ArrayList<>();

    ClEvent add(ClEvent event) {
        events.add(event);
        return event;
    }

    /** Waits for the last command, and returns the time since the first began, gaps included. */
    Duration await() {
        if (events.isEmpty()) {
            return Duration.ZERO;
        }
        events.reversed().forEach(ClEvent::await);
        long start = events.getFirst().startNanos();
        if (LOG.isDebugEnabled()) {
            LOG.debug(
                    "microseconds, start+length: {}",
                    events.stream()
                            .map(event -> "%s %d+%d"
                                    .formatted(
                                            event.command(),
                                            (event.startNanos() - start) / 1000,
                                            (event.endNanos() - event.startNanos()) / 1000))
                            .collect(Collectors.joining(", ")));
        }
        return Duration.ofNanos(events.getLast().endNanos() - start);
    }

    @Override
    public void close() {
        try {
            if (!events.isEmpty()) {
                events.getLast().await();
            }
        } finally {
            events.forEach(ClEvent::close);
        }
    }
}

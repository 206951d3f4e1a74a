package io.warmsort.colmap;

import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;

/** Adds up the time that one thread spends in each stage. */
final class StageClock {
    private final Map<Stage, Duration> spent = new EnumMap<>(Stage.class);
    private long mark = System.nanoTime();

    /** Charges a stage with the time since the last call. */
    void finished(Stage stage) {
        long now = System.nanoTime();
        spent.merge(stage, Duration.ofNanos(now - mark), Duration::plus);
        mark = now;
    }

    Map<Stage, Duration> spent() {
        return new EnumMap<>(spent);
    }
}

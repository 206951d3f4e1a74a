package io.warmsort.bench;

import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Warms up, times and checks one trial, in the same way for every contender. */
final class Referee {
    private static final Duration WARM_UP = Duration.ofMillis(100);

    private final int repeats;
    private final MemorySegment output;
    private final MemorySegment accepted;

    /** @param accepted as large as the output; holds a judged result, as comparing with it is quicker than judging */
    Referee(int repeats, MemorySegment output, MemorySegment accepted) {
        this.repeats = repeats;
        this.output = output;
        this.accepted = accepted;
    }

    /** The milliseconds of each repeat. Throws if any of their results is wrong. */
    List<Double> time(Trial trial, Timing timing, Entrant maker, Cell.Judge judge) {
        long warmUntil = System.nanoTime() + WARM_UP.toNanos();
        do {
            trial.run();
        } while (System.nanoTime() - warmUntil < 0);

        var times = new ArrayList<Double>();
        for (int repeat = 0; repeat < repeats; repeat++) {
            Segments.clear(output);
            if (timing == Timing.DEVICE) {
                // The device fell idle during the last check.
                trial.run();
            }
            times.add(trial.run());
            trial.fetch();
            if (repeat == 0 || !Segments.equal(output, accepted)) {
                Segments.copy(output, accepted);
                judge.fault(maker, output).ifPresent(fault -> {
                    throw new IllegalStateException("wrong result: " + fault);
                });
            }
        }
        return times;
    }
}

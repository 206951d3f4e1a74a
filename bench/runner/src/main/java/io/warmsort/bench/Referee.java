package io.warmsort.bench;

import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Warms up, times and checks the trials of one cell, in the same way for every contender. */
final class Referee {
    private static final Duration DEVICE_WARM_UP = Duration.ofMillis(100);
    private static final Duration QUIET_COMPILER = Duration.ofMillis(400);
    private static final Duration LONGEST_WARM_UP = Duration.ofSeconds(2);

    private final int repeats;
    private final Cell.Judge judge;
    private final MemorySegment output;
    private final MemorySegment accepted;
    private @Nullable Entrant acceptedFrom;

    /** {@code accepted} is room for a result that was judged right, as comparing with it is quicker than judging. */
    Referee(int repeats, Cell.Judge judge, MemorySegment output, MemorySegment accepted) {
        this.repeats = repeats;
        this.judge = judge;
        this.output = output;
        this.accepted = accepted;
    }

    /** The milliseconds of each repeat. Throws if any of their results is wrong. */
    List<Double> time(Trial trial, Timing timing, Entrant maker) {
        warmUp(trial, timing);
        var times = new ArrayList<Double>();
        for (int repeat = 0; repeat < repeats; repeat++) {
            Segments.clear(output);
            if (timing == Timing.DEVICE) {
                // The device fell idle during the last check.
                trial.run();
            }
            times.add(trial.run());
            trial.fetch();
            check(maker);
        }
        return times;
    }

    // Wall times include Java code, and Arrays.sort is vectorised only once the JIT has finished with it.
    private static void warmUp(Trial trial, Timing timing) {
        var compiler = ManagementFactory.getCompilationMXBean();
        long start = System.nanoTime();
        long compiling;
        do {
            compiling = compiler.getTotalCompilationTime();
            runFor(trial, timing == Timing.DEVICE ? DEVICE_WARM_UP : QUIET_COMPILER);
        } while (timing == Timing.HOST
                && compiler.getTotalCompilationTime() != compiling
                && System.nanoTime() - start < LONGEST_WARM_UP.toNanos());
    }

    private static void runFor(Trial trial, Duration time) {
        long start = System.nanoTime();
        do {
            trial.run();
        } while (System.nanoTime() - start < time.toNanos());
    }

    private void check(Entrant maker) {
        // warmsort's rules are the strictest, so what is right for it is right for all.
        if (acceptedFrom != null
                && (acceptedFrom == maker || acceptedFrom.isOurs())
                && Segments.equal(output, accepted)) {
            return;
        }
        acceptedFrom = null;
        Segments.copy(output, accepted);
        judge.fault(maker, output).ifPresent(fault -> {
            throw new IllegalStateException("wrong result: " + fault);
        });
        acceptedFrom = maker;
    }
}

package io.warmsort.bench;

import io.warmsort.workloads.Hash;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Makes each input, and warms up, times and checks the trials on it in the same way for every contender. */
final class Referee {
    private static final String FIRST_CALL = "ms at first";
    private static final Duration DEVICE_WARM_UP = Duration.ofMillis(100);
    private static final Duration PEER_WARM_UP = Duration.ofMillis(20);
    private static final Duration TURN_WARM_UP = Duration.ofMillis(1);
    private static final Duration QUIET_COMPILER = Duration.ofMillis(150);
    // Arrays.sort is vectorised only by the last of several long compilations.
    private static final Duration QUIET_COMPILER_FOR_ARRAYS_SORT = Duration.ofMillis(400);
    private static final long STRAY_COMPILER_MILLISECONDS = 5;
    private static final Duration LONGEST_WARM_UP = Duration.ofMillis(1500);
    private static final double SLOW_RUN_MILLISECONDS = 500;

    /** An input that lies in the exchange, and the fingerprint of a result that each maker got right. */
    private record Course(Cell cell, Cell.Judge judge, Map<Entrant, Long> accepted) {
        /** What is right for warmsort is right for all. */
        boolean hasAccepted(Entrant maker, long fingerprint) {
            return accepted.entrySet().stream()
                    .anyMatch(right ->
                            (right.getKey() == maker || right.getKey().isOurs()) && right.getValue() == fingerprint);
        }
    }

    private final Exchange exchange;
    private final long seed;
    private final Ledger ledger;
    private final Set<Entrant> warmDevices = EnumSet.noneOf(Entrant.class);
    private final Set<String> warmJobs = new HashSet<>();
    private @Nullable Course current;

    Referee(Exchange exchange, long seed, Ledger ledger) {
        this.exchange = exchange;
        this.seed = seed;
        this.ledger = ledger;
    }

    /** One turn of a contender. Empty if it has no such job. Throws if any timed result is wrong. */
    Optional<Measurement> measure(Heat heat, Entrant maker, Contender contender) {
        Course course = ledger.get("generating", () -> courseFor(heat.cell()));
        return ledger.get("loading", () -> contender.load(heat.cell(), heat.timing()))
                .map(trial -> {
                    try (trial) {
                        return time(trial, heat, maker, course);
                    }
                });
    }

    private Course courseFor(Cell cell) {
        Course last = current;
        if (last != null && last.cell().equals(cell)) {
            return last;
        }
        current = null;
        MemorySegment input = exchange.input().segment().asSlice(0, cell.inputBytes());
        Cell.Judge judge = Optional.ofNullable(last)
                .flatMap(before -> cell.adopt(before.cell(), exchange))
                .orElseGet(() -> cell.generate(input, seed));
        current = new Course(cell, judge, new EnumMap<>(Entrant.class));
        return current;
    }

    private Measurement time(Trial trial, Heat heat, Entrant maker, Course course) {
        var figures = new TreeMap<String, Double>();
        if (heat.timing() == Timing.DEVICE) {
            if (warmDevices.add(maker)) {
                runFor(trial, DEVICE_WARM_UP);
                // A client that is still being compiled lets the daemon's core fall asleep between its calls.
                warmUp(trial, maker);
            }
        } else if (heat.rounds() > 1) {
            if (warmJobs.add(maker + " " + heat.cell().label().job())) {
                warmUp(trial, maker);
            }
            // The first run wakes what the last entrant left idle, and may take all of the time.
            runFor(trial, Duration.ZERO);
            runFor(trial, TURN_WARM_UP);
        } else if (heat.timing() == Timing.HOST && heat.cell().timesFirstCall()) {
            double first = checkedRun(trial, heat, maker, course);
            figures.put(FIRST_CALL, first);
            if (first < SLOW_RUN_MILLISECONDS) {
                warmUp(trial, maker);
            }
        } else if (heat.timing() != Timing.NEW_PROCESS) {
            warmUp(trial, maker);
        }
        var times = new ArrayList<Double>();
        var samples = new HashMap<String, List<Double>>();
        for (int repeat = 0; repeat < heat.repeats(); repeat++) {
            times.add(checkedRun(trial, heat, maker, course));
            trial.figures()
                    .forEach((unit, value) -> samples.computeIfAbsent(unit, _ -> new ArrayList<>())
                            .add(value));
        }
        double median = Measurement.median(times);
        samples.forEach((unit, values) -> figures.put(unit, Measurement.median(values)));
        figures.putAll(heat.cell().figures(heat.timing(), median));
        return new Measurement(times, figures, trial.remark(median));
    }

    private double checkedRun(Trial trial, Heat heat, Entrant maker, Course course) {
        MemorySegment output =
                exchange.output().segment().asSlice(0, heat.cell().outputBytes());
        if (heat.timing() == Timing.DEVICE) {
            // The device fell idle during the last check.
            runFor(trial, Duration.ZERO);
        } else {
            ledger.run("checking", () -> Segments.clear(output));
        }
        double milliseconds = ledger.get("running", trial::run);
        if (!course.accepted().isEmpty()
                && ledger.get("checking", trial::fingerprint).stream()
                        .anyMatch(found -> course.hasAccepted(maker, found))) {
            return milliseconds;
        }
        if (heat.timing() == Timing.DEVICE) {
            // A device's output starts as zeros, so only the fetch can leave an old result here.
            ledger.run("checking", () -> Segments.spoilEveryPage(output));
        }
        ledger.run("fetching", trial::fetch);
        ledger.get("checking", () -> fault(maker, course, output)).ifPresent(fault -> {
            throw new IllegalStateException("wrong result: " + fault);
        });
        return milliseconds;
    }

    private void warmUp(Trial trial, Entrant maker) {
        if (maker == Entrant.PCIE || (maker.role() == Entrant.Role.PEER && maker != Entrant.ARRAYS_SORT)) {
            runFor(trial, PEER_WARM_UP);
            return;
        }
        // The others' times include Java code.
        var compiler = ManagementFactory.getCompilationMXBean();
        for (long start = System.nanoTime(); System.nanoTime() - start < LONGEST_WARM_UP.toNanos(); ) {
            long compiled = compiler.getTotalCompilationTime();
            Duration took =
                    runFor(trial, maker == Entrant.ARRAYS_SORT ? QUIET_COMPILER_FOR_ARRAYS_SORT : QUIET_COMPILER);
            if (compiler.getTotalCompilationTime() - compiled <= STRAY_COMPILER_MILLISECONDS
                    || took.toMillis() > SLOW_RUN_MILLISECONDS) {
                return;
            }
        }
    }

    private Duration runFor(Trial trial, Duration time) {
        return ledger.get("warming up", () -> {
            long start = System.nanoTime();
            do {
                trial.run();
            } while (System.nanoTime() - start < time.toNanos());
            return Duration.ofNanos(System.nanoTime() - start);
        });
    }

    private Optional<String> fault(Entrant maker, Course course, MemorySegment output) {
        if (maker.role() == Entrant.Role.FLOOR) {
            return maker == Entrant.EMPTY_CALL
                    ? Optional.empty()
                    : Cell.Judge.expecting(exchange.input().segment()).fault(maker, output);
        }
        // Taking a fingerprint is quicker than judging.
        long fingerprint = Hash.fingerprint(output);
        if (course.hasAccepted(maker, fingerprint)) {
            return Optional.empty();
        }
        Optional<String> fault = course.judge().fault(maker, output);
        if (fault.isEmpty()) {
            course.accepted().put(maker, fingerprint);
            course.cell().noteRightResult(maker, exchange);
        }
        return fault;
    }
}

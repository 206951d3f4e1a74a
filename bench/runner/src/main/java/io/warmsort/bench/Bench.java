package io.warmsort.bench;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs the heats, one contender at a time. */
public record Bench(List<Heat> heats, Set<Timing> timings, int repeats, long seed) {
    public Bench {
        if (repeats < 1) {
            throw new IllegalArgumentException("there must be at least one repeat, not " + repeats);
        }
    }

    public List<Cell> cells() {
        return heats.stream().map(Heat::cell).toList();
    }

    /** The cells of each peer that has any. */
    public Map<Entrant, List<Cell>> cellsByPeer() {
        var cells = new EnumMap<Entrant, List<Cell>>(Entrant.class);
        heats.forEach(heat -> heat.peers()
                .forEach(peer ->
                        cells.computeIfAbsent(peer, _ -> new ArrayList<>()).add(heat.cell())));
        return cells;
    }

    /** Gives {@code progress} a line for each contender at the start, and one for each row as it is finished. */
    public Report run(Map<Entrant, Contender> contenders, Exchange exchange, Consumer<String> progress) {
        progress.accept("seed " + seed);
        var present = new EnumMap<Entrant, Contender>(Entrant.class);
        var descriptions = new EnumMap<Entrant, String>(Entrant.class);
        var absent = new EnumMap<Entrant, String>(Entrant.class);
        contenders.forEach((entrant, contender) -> {
            try {
                descriptions.put(entrant, contender.describe());
                present.put(entrant, contender);
                progress.accept(entrant + ": " + descriptions.get(entrant));
            } catch (RuntimeException e) {
                if (entrant == Entrant.WARMSORT) {
                    throw e;
                }
                absent.put(entrant, reason(e));
                progress.accept(entrant + " is absent: " + reason(e));
            }
        });

        var rows = new ArrayList<Row>();
        long start = System.nanoTime();
        try (var arena = Arena.ofShared()) {
            MemorySegment output = exchange.output().segment();
            MemorySegment accepted = arena.allocate(output.byteSize());
            for (Heat heat : heats) {
                Cell cell = heat.cell();
                Cell.Judge judge = cell.generate(exchange.input().segment().asSlice(0, cell.inputBytes()), seed);
                var referee = new Referee(repeats, judge, output.asSlice(0, cell.outputBytes()), accepted);
                for (Timing timing : timings) {
                    var results = new EnumMap<Entrant, Measurement>(Entrant.class);
                    present.forEach((entrant, contender) -> {
                        if (heat.includes(entrant)) {
                            measure(contender, cell, timing, trial -> referee.time(trial, timing, entrant))
                                    .ifPresent(measurement -> results.put(entrant, measurement));
                        }
                    });
                    if (!results.isEmpty()) {
                        rows.add(new Row(cell.label(), timing, results));
                        progress.accept("[%.0f s] %s".formatted((System.nanoTime() - start) / 1e9, rows.getLast()));
                    }
                }
            }
        }
        return new Report(seed, descriptions, absent, rows);
    }

    // One failure must not cost the rest of a long run.
    private static Optional<Measurement> measure(
            Contender contender, Cell cell, Timing timing, Function<Trial, List<Double>> time) {
        try {
            return contender.load(cell, timing).map(trial -> {
                try (trial) {
                    List<Double> times = time.apply(trial);
                    return new Measurement.Timed(times, trial.remark(Measurement.Timed.median(times)));
                }
            });
        } catch (RuntimeException e) {
            return Optional.of(new Measurement.Failed(reason(e)));
        }
    }

    private static String reason(RuntimeException e) {
        return Objects.requireNonNullElse(e.getMessage(), e.toString());
    }
}

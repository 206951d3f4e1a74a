package io.warmsort.bench;

import static java.util.stream.Collectors.joining;

import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;

/** The times that may be compared: one cell, timed in one way. */
public record Row(Cell.Label label, Timing timing, Map<Entrant, Measurement> results) {
    /** How many times as fast as a peer warmsort was. */
    OptionalDouble speedup(Entrant peer) {
        return peer != Entrant.WARMSORT
                        && results.get(Entrant.WARMSORT) instanceof Measurement.Timed ours
                        && results.get(peer) instanceof Measurement.Timed theirs
                        && ours.median() > 0
                ? OptionalDouble.of(theirs.median() / ours.median())
                : OptionalDouble.empty();
    }

    /** An entrant's median milliseconds and, for a peer, warmsort's speedup. */
    String figures(Entrant entrant) {
        return switch (results.get(entrant)) {
            case null -> "-";
            case Measurement.Failed _ -> "FAILED";
            case Measurement.Timed timed ->
                String.format(Locale.ROOT, timed.median() < 1000 ? "%.4g" : "%.0f", timed.median())
                        + speedup(entrant).stream()
                                .mapToObj(ratio -> String.format(Locale.ROOT, " (%.2fx)", ratio))
                                .collect(joining());
        };
    }

    /** An entrant's remark, or why it failed. */
    String words(Entrant entrant) {
        return switch (results.get(entrant)) {
            case null -> "";
            case Measurement.Failed failed -> failed.reason();
            case Measurement.Timed timed -> timed.remark();
        };
    }

    @Override
    public String toString() {
        return results.keySet().stream()
                .map(entrant -> entrant + " " + figures(entrant)
                        + (words(entrant).isEmpty() ? "" : " [" + words(entrant) + "]"))
                .collect(joining(", ", label + " " + timing + " ms: ", ""));
    }
}

package io.warmsort.bench;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a run found.
 *
 * @param present each contender's version and device
 * @param absent why this host could not run a peer
 */
public record Report(long seed, Map<Entrant, String> present, Map<Entrant, String> absent, List<Row> rows) {
    /** A line for each wrong result or breakdown. */
    public List<String> failures() {
        return rows.stream()
                .flatMap(row -> row.results().keySet().stream()
                        .filter(entrant -> row.results().get(entrant) instanceof Measurement.Failed)
                        .map(entrant -> "%s failed %s %s: %s"
                                .formatted(entrant, row.label(), row.timing(), row.words(entrant))))
                .toList();
    }

    /** Markdown, aligned so that it also reads well in a terminal. */
    public String table() {
        List<Entrant> columns = rows.stream()
                .flatMap(row -> row.results().keySet().stream())
                .distinct()
                .sorted()
                .toList();
        var lines = new ArrayList<List<String>>();
        lines.add(Stream.concat(
                        Stream.of("job", "type", "input", "size", "timing"),
                        columns.stream().map(Entrant::toString))
                .toList());
        for (Row row : rows) {
            Cell.Label label = row.label();
            lines.add(Stream.concat(
                            Stream.of(
                                    label.job(),
                                    label.type(),
                                    label.input(),
                                    label.size(),
                                    row.timing().toString()),
                            columns.stream().map(row::figures))
                    .toList());
        }
        List<Integer> widths = IntStream.range(0, lines.getFirst().size())
                .mapToObj(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElseThrow())
                .toList();
        lines.add(1, widths.stream().map("-"::repeat).toList());

        var text = new StringBuilder();
        for (List<String> line : lines) {
            for (int column = 0; column < line.size(); column++) {
                text.append(("| %-" + widths.get(column) + "s ").formatted(line.get(column)));
            }
            text.append("|\n");
        }
        text.append("\nMedian milliseconds. In brackets: how many times as fast warmsort was. Seed ")
                .append(seed)
                .append(".\n");
        absent.forEach((peer, reason) ->
                text.append(peer).append(" is absent: ").append(reason).append('\n'));
        return text.toString();
    }

    public String json() {
        var gson = new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();
        var report = new JsonObject();
        report.addProperty("seed", seed);
        report.add("present", gson.toJsonTree(present));
        report.add("absent", gson.toJsonTree(absent));
        var entries = new JsonArray();
        for (Row row : rows) {
            JsonObject entry = gson.toJsonTree(row.label()).getAsJsonObject();
            entry.addProperty("timing", row.timing().toString());
            var results = new JsonObject();
            row.results().forEach((entrant, measurement) -> {
                var result = new JsonObject();
                switch (measurement) {
                    case Measurement.Failed failed -> result.addProperty("failure", failed.reason());
                    case Measurement.Timed timed -> {
                        result.addProperty("median_ms", timed.median());
                        result.add("runs_ms", gson.toJsonTree(timed.milliseconds()));
                        row.speedup(entrant).ifPresent(ratio -> result.addProperty("warmsort_speedup", ratio));
                        result.addProperty("remark", timed.remark());
                    }
                }
                results.add(entrant.toString(), result);
            });
            entry.add("results", results);
            entries.add(entry);
        }
        report.add("rows", entries);
        return gson.toJson(report) + "\n";
    }
}

package io.warmsort.colmap;

import static java.util.stream.Collectors.joining;

import io.warmsort.client.JobStats;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * What matching a database did.
 *
 * @param pairsKept pairs that had matches already, and were left alone
 * @param stats the sum over the server's jobs, if there were any
 */
public record Summary(
        long pairsMatched, long pairsKept, long matches, Map<Stage, Duration> stages, Optional<JobStats> stats) {
    public Stage slowestStage() {
        return Collections.max(stages.entrySet(), Map.Entry.comparingByValue()).getKey();
    }

    public String describeStages() {
        return stages.entrySet().stream()
                .map(stage -> String.format(
                        Locale.ROOT,
                        "%s %.3f s",
                        stage.getKey(),
                        stage.getValue().toNanos() / 1e9))
                .collect(joining(", "));
    }
}

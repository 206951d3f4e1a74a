package io.warmsort.daemon.schedule;

import io.warmsort.daemon.engine.MatchEngine;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.MatchResults;
import io.warmsort.daemon.job.MatchSettings;
import io.warmsort.daemon.job.Result;
import io.warmsort.daemon.memory.Block;
import io.warmsort.daemon.memory.HostStorage;
import io.warmsort.daemon.memory.Pool;
import io.warmsort.daemon.memory.Region;
import io.warmsort.daemon.memory.Reservation;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** Host memory for the results of one call of a {@link MatchEngine}. */
final class MatchOutput {
    private final MatchSettings settings;
    private final Block indices;
    private final Block distances;
    private final Block matches;

    MatchOutput(Reservation memory, Pool host, MatchSettings settings, long queries) {
        long bytes = queries * MatchEngine.RESULT_BYTES;
        this.settings = settings;
        this.indices = memory.plan(host, settings.givesNeighbors() ? bytes : 0);
        this.distances = memory.plan(host, settings.givesNeighbors() ? bytes : 0);
        this.matches = memory.plan(host, settings.givesMatches() ? bytes : 0);
    }

    MatchEngine.Output segments() {
        var neighbors = new MatchEngine.Neighbors(segment(indices), segment(distances));
        return new MatchEngine.Output(
                settings.givesNeighbors() ? Optional.of(neighbors) : Optional.empty(), segment(matches));
    }

    /** Just the rows that the engine wrote. */
    MatchResults results(long queries, MatchEngine.Outcome outcome) {
        long matched = outcome.matchCounts().stream().mapToLong(count -> count).sum();
        return new MatchResults(
                rows(settings.givesNeighbors(), DType.U32, indices, queries),
                rows(settings.givesNeighbors(), DType.F32, distances, queries),
                rows(settings.givesMatches(), DType.U32, matches, matched));
    }

    private static Optional<Result> rows(boolean given, DType type, Block block, long rows) {
        Region contents = Region.of(block, rows * MatchEngine.RESULT_BYTES);
        return given ? Optional.of(new Result(type, List.of(rows, 2L), Optional.empty(), contents)) : Optional.empty();
    }

    private static MemorySegment segment(Block block) {
        return HostStorage.segment(block.storage());
    }
}

package io.warmsort.daemon.job;

import java.util.Optional;

/** Matches one set of queries against one train set. Both have the shape [rows, width]. */
public record MatchJob(
        Input query,
        Input train,
        MatchSettings settings,
        Optional<Slice> indicesOut,
        Optional<Slice> distancesOut,
        Optional<Slice> matchesOut) {
    public MatchJob {
        if (train.type() != query.type()) {
            throw JobException.invalid(
                    "train.dtype", "train is %s, but query is %s".formatted(train.type(), query.type()));
        }
        if (!train.shape().getLast().equals(query.shape().getLast())) {
            throw JobException.invalid(
                    "train.shape",
                    "train has rows of %d components, but query has rows of %d"
                            .formatted(train.shape().getLast(), query.shape().getLast()));
        }
        if (!settings.givesNeighbors()) {
            Slice.refuse(indicesOut.or(() -> distancesOut), "a filter gives only matches unless keep_neighbors is set");
        }
        if (!settings.givesMatches()) {
            Slice.refuse(matchesOut, "only a filter gives matches: set ratio or cross_check");
        }
    }
}

package io.warmsort.daemon.job;

import java.util.Optional;

/**
 * What matching one pair and matching many have in common.
 *
 * @param keepNeighbors whether indices and distances are wanted beside a filter's matches
 * @param engine empty for {@code auto}
 */
public record MatchSettings(MatchSpec spec, boolean keepNeighbors, Optional<EngineKind> engine) {
    public boolean givesNeighbors() {
        return keepNeighbors || !givesMatches();
    }

    public boolean givesMatches() {
        return spec.filter().isPresent();
    }
}

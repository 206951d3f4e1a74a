package io.warmsort.daemon.job;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The arrays that matching gave, of one pair or of several end to end. */
public record MatchResults(Optional<Result> indices, Optional<Result> distances, Optional<Result> matches) {
    /** In the order in which they are streamed. */
    public List<Result> all() {
        return Stream.of(indices, distances, matches).flatMap(Optional::stream).toList();
    }
}

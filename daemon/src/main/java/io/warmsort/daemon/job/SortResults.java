package io.warmsort.daemon.job;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The arrays that a sort gave. */
public record SortResults(
        Optional<Result> keys, Optional<Result> values, Optional<Result> indices, Optional<Result> segmentOffsets) {
    /** In the order in which they are streamed. */
    public List<Result> all() {
        return Stream.of(keys, values, indices, segmentOffsets)
                .flatMap(Optional::stream)
                .toList();
    }
}

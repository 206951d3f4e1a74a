package io.warmsort.client;

import org.jspecify.annotations.Nullable;

/**
 * What matching one pair of descriptor sets found. Without a filter it has {@link #indices} and {@link #distances}.
 * With one it has {@link #matches}, and the other two only after {@link MatchOptions#keepNeighbors}. Asking for a part
 * that it lacks throws {@link IllegalStateException}.
 */
public final class MatchResult {
    private static final String NO_NEIGHBORS = "a filter returns only matches, unless the options have keepNeighbors()";

    private final @Nullable Array indices;
    private final @Nullable Array distances;
    private final @Nullable Array matches;

    MatchResult(@Nullable Array indices, @Nullable Array distances, @Nullable Array matches) {
        this.indices = indices;
        this.distances = distances;
        this.matches = matches;
    }

    /** i32 [queries, 2]: the nearest and second-nearest train row. Ties go to the lower row; a missing one is -1. */
    public Array indices() {
        return present(indices, NO_NEIGHBORS);
    }

    /** f32 [queries, 2], squared for {@link Metric#L2}. A missing one is infinite. */
    public Array distances() {
        return present(distances, NO_NEIGHBORS);
    }

    /** i32 [matches, 2]: query row and train row, by ascending query row. */
    public Array matches() {
        return present(matches, "matches come from a filter: give the options ratio() or crossCheck()");
    }

    /** One pair's share of a batch. */
    MatchResult slice(long firstQuery, long queries, long firstMatch, long matchCount) {
        return new MatchResult(
                slice(indices, firstQuery, queries),
                slice(distances, firstQuery, queries),
                slice(matches, firstMatch, matchCount));
    }

    private static @Nullable Array slice(@Nullable Array part, long first, long count) {
        return part == null ? null : part.slice(first, first + count);
    }

    private static Array present(@Nullable Array part, String otherwise) {
        if (part == null) {
            throw new IllegalStateException(otherwise);
        }
        return part;
    }
}

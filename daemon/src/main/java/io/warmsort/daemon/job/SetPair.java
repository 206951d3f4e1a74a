package io.warmsort.daemon.job;

import java.util.List;

/** Asks for the nearest two train rows of each query row. */
public record SetPair(DescriptorSet query, DescriptorSet train) {
    public static long totalQueries(List<SetPair> pairs) {
        return pairs.stream().mapToLong(pair -> pair.query().rows()).sum();
    }

    /** The pair that a cross-check searches. */
    public SetPair reversed() {
        return new SetPair(train, query);
    }
}

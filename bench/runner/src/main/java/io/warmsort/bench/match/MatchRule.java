package io.warmsort.bench.match;

import io.warmsort.bench.match.Neighbors.Measure;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Which descriptors of two images match, worked out with none of the product's code. */
@FunctionalInterface
public interface MatchRule {
    int NO_PARTNER = -1;

    /** For each row of the first image, its partner in the second. */
    int[] partners(Rows first, Rows second);

    /** The ratio test on the first image's side, and the cross-check. */
    static MatchRule mutualWithRatio(double ratio) {
        float squared = (float) (ratio * ratio);
        return (first, second) -> {
            var forward = new Neighbors(first, second, Measure.SQUARED_DISTANCE);
            var backward = new Neighbors(second, first, Measure.SQUARED_DISTANCE);
            return mutual(
                    first.count(),
                    row -> forward.distance(row, 0) < squared * forward.distance(row, 1)
                            ? forward.index(row, 0)
                            : NO_PARTNER,
                    row -> backward.index(row, 0));
        };
    }

    /** The rule of COLMAP's brute-force matcher. */
    static MatchRule colmap(float maxRatio, float maxDistance, boolean crossCheck, int minMatches) {
        return (first, second) -> {
            IntUnaryOperator forward = colmapOneWay(first, second, maxRatio, maxDistance);
            int[] partners = crossCheck
                    ? mutual(first.count(), forward, colmapOneWay(second, first, maxRatio, maxDistance))
                    : IntStream.range(0, first.count()).map(forward).toArray();
            boolean enough = IntStream.of(partners)
                            .filter(partner -> partner != NO_PARTNER)
                            .count()
                    >= minMatches;
            return IntStream.of(partners)
                    .map(partner -> enough ? partner : NO_PARTNER)
                    .toArray();
        };
    }

    private static IntUnaryOperator colmapOneWay(Rows queries, Rows train, float maxRatio, float maxDistance) {
        var neighbors = new Neighbors(queries, train, Measure.NEGATED_DOT_PRODUCT);
        return row -> {
            float best = -neighbors.distance(row, 0);
            float second = Math.max(0, -neighbors.distance(row, 1));
            return best > 0 && angle(best) <= maxDistance && angle(best) < maxRatio * angle(second)
                    ? neighbors.index(row, 0)
                    : NO_PARTNER;
        };
    }

    private static float angle(float dotProduct) {
        return (float) Math.acos(Math.min(dotProduct / (512 * 512), 1));
    }

    private static int[] mutual(int rows, IntUnaryOperator forward, IntUnaryOperator backward) {
        return IntStream.range(0, rows)
                .map(row -> {
                    int partner = forward.applyAsInt(row);
                    return partner != NO_PARTNER && backward.applyAsInt(partner) == row ? partner : NO_PARTNER;
                })
                .toArray();
    }

    /** A list of matches (row, partner, row, partner...) in the form of {@link #partners}. Rows must ascend. */
    static int[] asPartners(int[] matches, int rows) {
        int[] partners = IntStream.range(0, rows).map(_ -> NO_PARTNER).toArray();
        for (int at = 0; at < matches.length; at += 2) {
            if (at > 0 && matches[at] <= matches[at - 2]) {
                throw new IllegalStateException("wrong result: the matches are not in ascending order");
            }
            partners[matches[at]] = matches[at + 1];
        }
        return partners;
    }
}

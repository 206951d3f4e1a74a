package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.job.MatchFilter;
import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.Metric;

/** The two nearest train rows of one query. */
record NearestTwo(int best, int second, float bestDistance, float secondDistance) {
    static NearestTwo search(Metric metric, HostDescriptors from, int query, HostDescriptors among) {
        double sign = metric == Metric.DOT ? -1 : 1;
        int best = MatchSpec.MISSING;
        int second = MatchSpec.MISSING;
        double bestDistance = Double.POSITIVE_INFINITY;
        double secondDistance = Double.POSITIVE_INFINITY;
        for (int row = 0; row < among.rows(); row++) {
            double distance = from.measure(query, among, row);
            // A real row can be infinitely far too, when its sum overflows.
            if (best == MatchSpec.MISSING || sign * distance < sign * bestDistance) {
                second = best;
                secondDistance = bestDistance;
                best = row;
                bestDistance = distance;
            } else if (second == MatchSpec.MISSING || sign * distance < sign * secondDistance) {
                second = row;
                secondDistance = distance;
            }
        }
        return new NearestTwo(best, second, (float) bestDistance, (float) secondDistance);
    }

    /** The filter's test of one direction. */
    boolean passes(MatchFilter filter) {
        if (best == MatchSpec.MISSING) {
            return false;
        }
        return switch (filter) {
            case MatchFilter.Mutual _ -> true;
            case MatchFilter.Ratio ratio ->
                second == MatchSpec.MISSING || bestDistance < ratio.factor() * secondDistance;
            case MatchFilter.Colmap rule -> {
                float angle = MatchFilter.Colmap.angle(bestDistance);
                float secondAngle = MatchFilter.Colmap.angle(second == MatchSpec.MISSING ? 0 : secondDistance);
                yield bestDistance > 0 && angle <= rule.maxAngle() && angle < rule.ratio() * secondAngle;
            }
        };
    }
}

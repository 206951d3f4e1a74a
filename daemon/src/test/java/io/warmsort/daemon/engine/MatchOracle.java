package io.warmsort.daemon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.Metric;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The documented results, worked out with none of the product's code. */
public record MatchOracle(MatchCase job) {
    @SuppressWarnings("ArrayRecordComponent") // Only the components are compared.
    private record Found(int[] rows, float[] distances) {}

    /** Runs the job on the engine, and fails unless it gives the oracle's bytes. */
    public static MatchCase.Result verify(MatchEngine engine, MatchCase job) {
        var actual = job.runOn(engine);
        var expected = new MatchOracle(job).result();
        assertThat(Arrays.mismatch(actual.indices(), expected.indices()))
                .as("first wrong index of %s", job)
                .isEqualTo(-1);
        assertThat(Arrays.mismatch(actual.distances(), expected.distances()))
                .as("first wrong distance of %s", job)
                .isEqualTo(-1);
        assertThat(actual.matchCounts()).as("match counts of %s", job).isEqualTo(expected.matchCounts());
        assertThat(actual.matches()).as("matches of %s", job).isEqualTo(expected.matches());
        return actual;
    }

    private MatchCase.Result result() {
        var all = new ArrayList<Found>();
        var matches = IntStream.builder();
        var counts = new ArrayList<Integer>();
        for (int[] pair : job.pairs) {
            List<Found> forward = search(job.sets.get(pair[0]), job.sets.get(pair[1]));
            all.addAll(forward);
            if (job.ratio.isPresent() || job.maxAngle.isPresent() || job.crossCheck) {
                var back = job.crossCheck ? search(job.sets.get(pair[1]), job.sets.get(pair[0])) : List.<Found>of();
                int[] kept = IntStream.range(0, forward.size())
                        .filter(query -> kept(query, forward.get(query), back))
                        .toArray();
                Arrays.stream(kept)
                        .forEach(query ->
                                matches.add(query).add(forward.get(query).rows()[0]));
                counts.add(kept.length);
            }
        }
        var distances = new float[2 * all.size()];
        for (int i = 0; i < distances.length; i++) {
            distances[i] = all.get(i / 2).distances()[i % 2];
        }
        int[] indices =
                all.stream().flatMapToInt(found -> Arrays.stream(found.rows())).toArray();
        return new MatchCase.Result(indices, distances, matches.build().toArray(), counts);
    }

    private boolean kept(int query, Found found, List<Found> back) {
        int best = found.rows()[0];
        if (best < 0 || (job.crossCheck && back.get(best).rows()[0] != query)) {
            return false;
        }
        if (job.metric == Metric.DOT) {
            return passesColmap(found) && (!job.crossCheck || passesColmap(back.get(best)));
        }
        if (job.ratio.isEmpty() || found.rows()[1] < 0) {
            return true;
        }
        double ratio = job.ratio.getAsDouble();
        float factor = (float) (job.metric == Metric.L2 ? ratio * ratio : ratio);
        return found.distances()[0] < factor * found.distances()[1];
    }

    private boolean passesColmap(Found found) {
        float best = found.distances()[0];
        float second = found.rows()[1] < 0 ? 0 : found.distances()[1];
        float angle = (float) Math.acos(Math.min(best / 262144, 1));
        float secondAngle = (float) Math.acos(Math.min(second / 262144, 1));
        return best > 0
                && angle <= (float) job.maxAngle.orElse(0.7)
                && angle < (float) job.ratio.orElse(0.8) * secondAngle;
    }

    private List<Found> search(float[][] queries, float[][] train) {
        return Arrays.stream(queries)
                .parallel()
                .map(query -> {
                    double[] all = Arrays.stream(train)
                            .mapToDouble(row -> measure(query, row))
                            .toArray();
                    int best = nearest(all, -1);
                    int second = nearest(all, best);
                    return new Found(new int[] {best, second}, new float[] {rounded(all, best), rounded(all, second)});
                })
                .toList();
    }

    private int nearest(double[] all, int except) {
        int found = -1;
        for (int row = 0; row < all.length; row++) {
            if (row != except
                    && (found < 0 || (job.metric == Metric.DOT ? all[row] > all[found] : all[row] < all[found]))) {
                found = row;
            }
        }
        return found;
    }

    private static float rounded(double[] all, int row) {
        return row < 0 ? Float.POSITIVE_INFINITY : (float) all[row];
    }

    private double measure(float[] a, float[] b) {
        double wide = 0;
        float narrow = 0;
        for (int i = 0; i < a.length; i++) {
            narrow += (a[i] - b[i]) * (a[i] - b[i]);
            wide += switch (job.metric) {
                case L2 -> ((double) a[i] - b[i]) * ((double) a[i] - b[i]);
                case HAMMING -> Integer.bitCount((int) a[i] ^ (int) b[i]);
                case DOT -> (double) a[i] * b[i];
            };
        }
        return job.metric == Metric.L2 && job.type == DType.F32 && !job.fp64 ? narrow : wide;
    }
}

package io.warmsort.daemon.job;

import java.util.Optional;
import java.util.OptionalDouble;

/** Decides which queries are matched with their nearest train row. */
public sealed interface MatchFilter {
    boolean crossCheck();

    /** The filter that these options ask for, if any. */
    static Optional<MatchFilter> of(Metric metric, OptionalDouble ratio, boolean crossCheck, OptionalDouble maxAngle) {
        ratio.ifPresent(value -> requirePositive("ratio", value));
        maxAngle.ifPresent(value -> requirePositive("max_angle", value));
        if (maxAngle.isPresent() && metric != Metric.DOT) {
            throw JobException.invalid("max_angle", "max_angle needs the dot metric, but the metric is " + metric);
        }
        if (ratio.isEmpty() && maxAngle.isEmpty() && !crossCheck) {
            return Optional.empty();
        }
        if (metric == Metric.DOT) {
            return Optional.of(new Colmap((float) ratio.orElse(0.8), (float) maxAngle.orElse(0.7), crossCheck));
        }
        if (ratio.isEmpty()) {
            return Optional.of(new Mutual());
        }
        double plain = ratio.getAsDouble();
        return Optional.of(new Ratio((float) (metric == Metric.L2 ? plain * plain : plain), crossCheck));
    }

    private static void requirePositive(String field, double value) {
        if (!(value >= 1e-9 && value <= 1e9)) {
            throw JobException.invalid(field, "%s is %s, but must be from 1e-9 to 1e9".formatted(field, value));
        }
    }

    /** Keeps a query that is the nearest of its own nearest row. */
    record Mutual() implements MatchFilter {
        @Override
        public boolean crossCheck() {
            return true;
        }
    }

    /**
     * Keeps a query if {@code best < factor * second} in f32, or if it has no second. A cross-check adds the test of
     * {@link Mutual}.
     */
    record Ratio(float factor, boolean crossCheck) implements MatchFilter {}

    /**
     * Keeps a query whose best product is positive, with an angle of at most {@code maxAngle} and under {@code ratio}
     * times the second's. With a cross-check, both directions must pass and agree.
     */
    record Colmap(float ratio, float maxAngle, boolean crossCheck) implements MatchFilter {
        /** The product of a COLMAP descriptor with itself. It and all larger products have an angle of 0. */
        public static final int UNIT_PRODUCT = 512 * 512;

        public static float angle(float product) {
            return (float) StrictMath.acos(Math.min(product / UNIT_PRODUCT, 1));
        }
    }
}

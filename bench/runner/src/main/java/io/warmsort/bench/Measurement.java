package io.warmsort.bench;

import java.util.List;

/** How one contender did in one row. */
public sealed interface Measurement {
    /** Every run's result was right. */
    record Timed(List<Double> milliseconds, String remark) implements Measurement {
        public double median() {
            return median(milliseconds);
        }

        static double median(List<Double> milliseconds) {
            List<Double> sorted = milliseconds.stream().sorted().toList();
            return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
        }
    }

    /** It broke down or gave a wrong result, so it has no time. */
    record Failed(String reason) implements Measurement {}
}

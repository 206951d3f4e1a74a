package io.warmsort.daemon.job;

import java.util.Locale;

/** What makes two descriptors near. */
public enum Metric {
    /** The smallest squared Euclidean distance. */
    L2,
    /** The fewest differing bits. */
    HAMMING,
    /** The largest dot product. */
    DOT;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

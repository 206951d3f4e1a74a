package io.warmsort.client;

/** How near two descriptors are. */
public enum Metric {
    /** Squared distance of u8 or f32 rows. */
    L2,
    /** Differing bits of u8 rows. */
    HAMMING,
    /** Dot product of u8 rows: the largest is the nearest. Its filter is COLMAP's rule. */
    DOT
}

package io.warmsort.client;

/** The arrays that a sort can return, in the order in which they arrive. */
public enum SortPart {
    KEYS,
    VALUES,
    INDICES,
    /** Where the rows of a ragged top-k start. */
    SEGMENT_OFFSETS
}

package io.warmsort.client;

/** Where NaNs go, in either direction. */
public enum Nans {
    LAST,
    FIRST,
    /** The job fails, and names the first NaN's index. */
    REJECT
}

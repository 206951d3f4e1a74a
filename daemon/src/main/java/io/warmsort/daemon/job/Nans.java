package io.warmsort.daemon.job;

/** Where NaNs go, in either direction. */
public enum Nans {
    LAST,
    FIRST,
    REJECT;

    /** The failure of {@link #REJECT}, for the first NaN's position in the flat input. */
    public static JobException rejection(long index) {
        return JobException.invalid("keys", "the key at index " + index + " is a NaN, and nans is reject");
    }
}

package io.warmsort.colmap;

import java.util.Locale;

/** Where the time of matching a database goes. */
public enum Stage {
    /** Finding the pairs that remain, and reading their descriptors. */
    READ,
    UPLOAD,
    /** Waiting for the server's results. */
    MATCH,
    /** Committing, which goes on beside the other stages. */
    WRITE,
    /** Standing still until the writing caught up. */
    WAIT_FOR_WRITE;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

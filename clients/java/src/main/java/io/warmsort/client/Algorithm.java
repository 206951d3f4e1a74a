package io.warmsort.client;

/** How to sort. A named algorithm runs the job or fails. */
public enum Algorithm {
    AUTO,
    /** Needs the OpenCL engine. */
    RADIX
}

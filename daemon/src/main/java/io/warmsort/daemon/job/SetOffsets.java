package io.warmsort.daemon.job;

import java.util.stream.IntStream;

/** Where each descriptor set of a {@link PairsJob} starts. */
public final class SetOffsets {
    private final long[] firstRows;
    private final int rowBytes;

    /** Checks the offsets, which nobody else may hold any more. */
    public SetOffsets(long[] firstRows, long rows, int rowBytes) {
        this.firstRows = firstRows;
        this.rowBytes = rowBytes;
        Offsets.requireSpan("set_offsets", firstRows, rows, "descriptors");
    }

    public int count() {
        return firstRows.length - 1;
    }

    public long rows(int set) {
        return firstRows[set + 1] - firstRows[set];
    }

    public long mostRows() {
        return IntStream.range(0, count()).mapToLong(this::rows).max().orElse(0);
    }

    /** In bytes. The set after the last starts at the end. */
    public long start(int set) {
        return firstRows[set] * rowBytes;
    }
}

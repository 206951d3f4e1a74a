package io.warmsort.daemon.plan;

/**
 * How much of a pair list goes into one call of an engine. A batch is large enough to hide the cost of a submission,
 * and small enough that results flow steadily and other jobs get their turn. One pair is always allowed.
 *
 * @param queries the query rows of all its pairs, which its results need room for
 * @param comparisons the pairs of components that it compares
 */
public record BatchLimits(long queries, double comparisons) {
    private static final long MOST_QUERIES = 1 << 20;

    /** Keeps the results of two batches, at 24 bytes a query, under a fifth of the host's memory. */
    private static final int HOST_BYTES_PER_QUERY = 256;

    public static BatchLimits of(DeviceFacts device, long pairs, long mostRows, long hostBytes) {
        long wanted = (long) Math.min(MOST_QUERIES, (double) pairs * mostRows);
        long queries = Math.max(mostRows, Math.min(wanted, hostBytes / HOST_BYTES_PER_QUERY));
        return new BatchLimits(queries, device.gpu() ? 0x1p40 : 0x1p34);
    }

    /** How many pairs of sets of this size make a batch. */
    public long pairsOf(long rows, int width) {
        double side = (double) Math.max(rows, 1);
        return (long) Math.min(queries / side, comparisons / (side * side * width));
    }
}

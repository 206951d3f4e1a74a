package io.warmsort.daemon.engine.cl;

/**
 * How the first scatter of a long row saves a pass: it counts only some keys, and leaves spare room in each bucket.
 *
 * @param stride one key in so many is counted
 * @param slack the spare items of each bucket
 * @param extraItems how much longer that makes the area
 */
record Estimate(int stride, int slack, long extraItems) {
    static final Estimate EXACT = new Estimate(1, 0, 0);

    private static final int LONGEST_STRIDE = 16;

    /** The slack gets what the lists and the headroom leave of this share of the items' memory. */
    private static final double SPARE_SHARE = 0.0495;

    private static final double LEAST_SLACK_SHARE = 0.0108;

    /** The slack is at least so many standard deviations of an estimate. */
    private static final int DEVIATIONS = 4;

    /** Keys are counted in runs of this many, so the estimates' sum may be that many strides too high. */
    private static final int RUN_ITEMS = 32;

    /** The lists' memory and the waves' headroom are given in items. */
    static Estimate of(long count, long buckets, long listItems, long headroom) {
        long mean = count / buckets;
        // Waves take so long that a longer count hardly shows.
        double least = headroom > 0 ? LEAST_SLACK_SHARE / 2 : LEAST_SLACK_SHARE;
        long slack = (long) (mean * Math.max(SPARE_SHARE - (double) (listItems + headroom) / count, least));
        int stride = Math.clamp(1 + slack * slack / (DEVIATIONS * DEVIATIONS * mean), 1, LONGEST_STRIDE);
        long extra = slack * buckets + (long) RUN_ITEMS * stride;
        // Positions have 32 bits.
        return stride == 1 || count + extra >= 1L << Integer.SIZE
                ? EXACT
                : new Estimate(Integer.highestOneBit(stride), (int) slack, extra);
    }
}

package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.plan.ItemFormat;
import io.warmsort.daemon.plan.SortTuning;

/** Into how many digits the radix sort splits a job's rows, and what becomes of buckets that are still long. */
final class Division {
    /** Fewer would make threads wait for each other at the digits' counters. */
    private static final int LEAST_SCATTER_DIGITS = 32;

    /** A digit with this many of the sample seldom gets twice its share of the items. */
    private static final int STEADY_SAMPLES = 36;

    /** With less, the first waves would spend their time on launches. */
    private static final long AMPLE_HEADROOM_BYTES = 32 << 20;

    final boolean scatters;
    final boolean expectsLongBuckets;
    final int leastScatterDigits;
    final int firstDigits;
    final int dealDigits;

    /** A longer bucket of the first scatter is scattered again. */
    final int longestFirstBucket;

    /** The free items before the first area, into which the first {@link Wave} is scattered. */
    final long headroom;

    private final SortTuning tuning;

    Division(Kernels kernels, SortSpec spec, Rows rows) {
        tuning = kernels.tuning;
        leastScatterDigits = Math.min(LEAST_SCATTER_DIGITS, tuning.scatterDigits());
        long longest = rows.longest();
        long wanted = mostBuckets(1, longest);
        scatters = longest > tuning.longestMedium();
        expectsLongBuckets = wanted > tuning.scatterDigits();

        // A bucket that is much longer than its mean is too rare to keep memory for.
        boolean secondArea = outputsHoldItems(spec);
        boolean inWaves = expectsLongBuckets && !secondArea;
        longestFirstBucket = secondArea || inWaves ? tuning.longestMedium() : tuning.longestDealt();
        int steadyDigits = Math.min(tuning.largestLeaf() / STEADY_SAMPLES, tuning.scatterDigits());
        firstDigits = firstDigits(wanted, inWaves ? steadyDigits : leastScatterDigits);
        long ample = Math.min(AMPLE_HEADROOM_BYTES / kernels.format.packedBytes(), longest / 3);
        // Without indices to part it, one key may take two and a half shares before it is filled and not moved.
        int shares = kernels.format.indexed() ? 2 : 3;
        headroom = inWaves ? Space.aligned(Math.max(shares * longest / steadyDigits, ample)) : 0;

        // A longer bucket is as rare, and only gets longer digits.
        long longestSpan = scatters && rows instanceof Rows.Even ? 2 * longest / firstDigits : longest;
        dealDigits = (int) Math.min(tuning.dealDigits(), Math.ceilDiv(longestSpan, tuning.digitItems()));
    }

    /** Whether an output has a place for each item where its result will go, and so can be the second area. */
    static boolean outputsHoldItems(SortSpec spec) {
        return spec.allowsInPlace()
                || (!spec.limited() && spec.indexBytes() == ItemFormat.of(spec).packedBytes());
    }

    /** Of so many long spans, with so many items in all. */
    long mostBuckets(long spans, long items) {
        return spans == 1
                ? Math.max(leastScatterDigits, Math.ceilDiv(items, tuning.bucketItems()))
                : spans * leastScatterDigits + items / tuning.bucketItems();
    }

    /** Two levels share the work evenly, as many digits make a scatter slow. */
    private int firstDigits(long wanted, int least) {
        return wanted > 2L * tuning.scatterDigits()
                ? Math.clamp((long) Math.sqrt((double) wanted), least, tuning.scatterDigits())
                : (int) Math.min(wanted, tuning.scatterDigits());
    }
}

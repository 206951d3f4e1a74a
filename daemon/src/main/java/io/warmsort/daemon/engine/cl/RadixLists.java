package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.plan.SortTuning;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ThreadLocalRandom;

/** Where the lists of cl/radix/work.cl lie in the scratch buffer. Each is long enough for any keys. */
final class RadixLists {
    static final int SPAN_BYTES = 16;
    static final int SEGMENT_BYTES = 64;
    static final int LEAF_BYTES = 32;
    static final int FILL_BYTES_BESIDE_KEY = 16;
    static final int FILL_ITEMS = 32_768;
    static final int MOST_LEAF_CLASSES = 5;

    private static final int PASS_BYTES = 200;

    /** Where a pass finds its spans, in the order of work.cl. */
    enum Spans {
        EVEN_ROWS,
        LISTED_LONG,
        LISTED_MEDIUM
    }

    final Division division;
    final Estimate estimate;
    final long mostLeaves;

    /** The first scatter's long buckets stay listed, while the levels of each wave use the other two lists by turns. */
    final long longBuckets;

    private final SortTuning tuning;
    private final long[] longSpans = new long[2];

    /** The lists from medium_spans to fills, in the order of the kernels' Pass. */
    private final long[] lists;

    private final long[] rowsOfClass = new long[MOST_LEAF_CLASSES];

    /** For those of the job's rows that are split into digits. */
    RadixLists(Space space, Kernels kernels, SortSpec spec, Rows rows) {
        tuning = kernels.tuning;
        long count = rows.keys();
        division = new Division(kernels, spec, rows);
        boolean scatters = division.scatters;

        long mostLong = scatters ? count / tuning.longestMedium() : 0;
        long mostBuckets = scatters ? division.mostBuckets(mostLong, count + mostLong * tuning.scatterTile()) : 0;
        long mostSpans = Math.max(Math.min(rows.rows(), count / tuning.largestLeaf()), mostBuckets);
        long mostDigits = Math.max(count / tuning.digitItems() + 2 * mostSpans, mostBuckets + mostLong);
        long wholeTiles = count / Math.min(tuning.scatterTile(), tuning.dealTile());
        long mostFills = (kernels.format.indexed() ? 0 : mostDigits) + mostSpans + count / FILL_ITEMS;
        mostLeaves = mostDigits;

        longBuckets = space.take(mostLong, SPAN_BYTES);
        longSpans[0] = space.take(mostLong, SPAN_BYTES);
        longSpans[1] = space.take(mostLong, SPAN_BYTES);
        long leaves = space.take(mostLeaves, LEAF_BYTES);
        lists = new long[] {
            space.take(mostSpans, SPAN_BYTES), // medium_spans
            space.take(mostSpans, SEGMENT_BYTES),
            space.take(wholeTiles + mostSpans, Integer.BYTES), // tiles
            space.take(mostDigits, kernels.format.localBytes()), // bounds
            space.take(mostDigits, Byte.BYTES), // fates
            space.take(mostDigits, Integer.BYTES), // counters
            space.take(mostBuckets + mostLong, Long.BYTES), // rooms
            space.take(count / tuning.dealTile() * division.dealDigits + mostDigits, Short.BYTES), // table
            leaves,
            leaves + mostLeaves * LEAF_BYTES,
            space.take(mostFills, Math.max(kernels.format.keyBytes(), Integer.BYTES) + FILL_BYTES_BESIDE_KEY)
        };
        long shorter = Leaves.SHORT_ROW;
        for (int i = 0; rows instanceof Rows.Ragged && i < tuning.leafThreads().size(); i++) {
            rowsOfClass[i] = space.take(Math.min(rows.rows(), count / shorter), SPAN_BYTES);
            shorter = (long) tuning.leafThreads().get(i) * SortTuning.RUN;
        }
        estimate = scatters && rows instanceof Rows.Even && rows.rows() == 1 && !spec.limited()
                ? Estimate.of(
                        count, division.firstDigits, space.used() / kernels.format.packedBytes(), division.headroom)
                : Estimate.EXACT;
    }

    long rowsOfClass(int leafClass) {
        return rowsOfClass[leafClass];
    }

    byte[] admission() {
        return pass(Spans.LISTED_LONG, Scatter.exact(0, longSpans[1], 0, tuning.longestMedium(), 0), Deal.NONE);
    }

    /** A sample that has misled one attempt might mislead the next alike. So later ones take no short cuts. */
    byte[] firstScatter(Spans spans, boolean firstAttempt) {
        Estimate room = firstAttempt ? estimate : Estimate.EXACT;
        var scatter = new Scatter(
                longSpans[1], longBuckets, division.firstDigits, division.longestFirstBucket, 0, room, firstAttempt);
        return pass(spans, scatter, Deal.NONE);
    }

    /** Levels count from 1. */
    byte[] laterScatter(int level, Wave wave) {
        long spans = level == 2 ? longBuckets + (long) wave.firstSpan() * SPAN_BYTES : longSpans[level % 2];
        long next = longSpans[1 - level % 2];
        var scatter = Scatter.exact(spans, next, tuning.scatterDigits(), tuning.longestMedium(), wave.shift());
        return pass(Spans.LISTED_LONG, scatter, Deal.NONE);
    }

    byte[] deal(Spans spans, int leafItems, int firstLeaves) {
        return pass(spans, Scatter.NONE, new Deal(leafItems, firstLeaves));
    }

    // The parts of the kernels' Pass that only one kind of pass has.
    private record Scatter(
            long spans, long nextSpans, int mostDigits, int longestMedium, long shift, Estimate room, boolean lines) {
        static final Scatter NONE = exact(0, 0, 0, 0, 0);

        static Scatter exact(long spans, long nextSpans, int mostDigits, int longestMedium, long shift) {
            return new Scatter(spans, nextSpans, mostDigits, longestMedium, shift, Estimate.EXACT, true);
        }
    }

    private record Deal(int leafItems, int firstLeaves) {
        static final Deal NONE = new Deal(0, 0);
    }

    @SuppressWarnings("EnumOrdinal") // The kernels number them alike.
    private byte[] pass(Spans spans, Scatter scatter, Deal deal) {
        boolean dealing = deal.leafItems() > 0;
        ByteBuffer pass = ByteBuffer.allocate(PASS_BYTES)
                .order(ByteOrder.nativeOrder())
                .putLong(scatter.spans())
                .putLong(scatter.nextSpans());
        pass.asLongBuffer().put(lists).put(rowsOfClass);
        return pass.position(pass.position() + (lists.length + rowsOfClass.length) * Long.BYTES)
                .putInt(spans.ordinal())
                .putInt(SortRun.flag(dealing))
                .putInt(dealing ? tuning.digitItems() : tuning.bucketItems())
                .putInt(dealing ? 1 : division.leastScatterDigits)
                .putInt(dealing ? division.dealDigits : scatter.mostDigits())
                .putInt(scatter.longestMedium())
                .putInt(scatter.room().stride())
                .putInt(scatter.room().slack())
                .putInt((int) scatter.shift())
                .putInt(SortRun.flag(scatter.lines()))
                .putInt(deal.leafItems())
                .putInt(deal.firstLeaves())
                .putInt(ThreadLocalRandom.current().nextInt())
                .array();
    }
}

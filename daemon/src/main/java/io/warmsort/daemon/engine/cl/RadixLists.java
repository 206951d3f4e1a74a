package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.plan.SortTuning;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.ThreadLocalRandom;

/** Where the lists of cl/radix/work.cl lie in the scratch buffer. Each is long enough for any keys. */
final class RadixLists {
    static final int SEGMENT_BYTES = 72;
    static final int SPAN_BYTES = 16;
    static final int FILL_BYTES = 32;
    static final int FILL_ITEMS = 32_768;
    static final int MOST_LEAF_CLASSES = 5;

    /** A segment is split at least this many bits further. */
    static final int LEAST_DIGIT_BITS = 3;

    private static final int PASS_BYTES = 112;

    private final long[] segments = new long[2];
    private final long counters;
    private final long cursors;
    private final long bounds;
    private final long tiles;
    private final long uncountedTiles;
    private final long fills;
    private final long leaves;
    private final long inOrder;
    private final int[] firstLeaves = new int[MOST_LEAF_CLASSES];
    private final int countersALevel;

    RadixLists(Space space, Kernels kernels, Rows rows) {
        SortTuning tuning = kernels.tuning;
        long count = rows.keys();
        long mostSegments = count / tuning.largestLeaf();
        long mostTiles = count / tuning.tileItems() + mostSegments;
        // A segment has the least number of counters, or the buckets it wants rounded up to a power of two.
        countersALevel =
                Math.toIntExact((mostSegments << LEAST_DIGIT_BITS) + 4 * (count / tuning.leafTarget() / 2 + 1));
        // Each bucket has a counter, from its own level or the one before.
        long mostBuckets = 2L * countersALevel;

        long allLeaves = Math.max(mostBuckets, Math.min(rows.rows(), count / Leaves.SHORT_ROW));
        for (int i = 1; i < tuning.leafThreads().size(); i++) {
            firstLeaves[i] = Math.toIntExact(allLeaves);
            long shortest = (long) tuning.leafThreads().get(i - 1) * SortTuning.RUN;
            allLeaves += Math.min(count / shortest, Math.max(mostBuckets, rows.rows()));
        }

        segments[0] = space.take(mostSegments, SEGMENT_BYTES);
        segments[1] = space.take(mostSegments, SEGMENT_BYTES);
        counters = space.take(2L * countersALevel, Integer.BYTES);
        cursors = space.take(mostBuckets, Integer.BYTES);
        bounds = space.take(mostBuckets, Math.max(kernels.format.keyBytes(), Integer.BYTES));
        tiles = space.take(mostTiles, Integer.BYTES);
        uncountedTiles = space.take(mostTiles, Integer.BYTES);
        fills = space.take(mostBuckets + count / FILL_ITEMS, FILL_BYTES);
        leaves = space.take(allLeaves, SPAN_BYTES);
        inOrder = space.take(mostSegments, Integer.BYTES);
    }

    /** The offset of a leaf class's spans. */
    long leaves(int leafClass) {
        return leaves + (long) firstLeaves[leafClass] * SPAN_BYTES;
    }

    /** The kernels' Pass. Level 0 is the one before the first split. */
    byte[] pass(int level, int uncountedTileCount) {
        int side = level % 2;
        ByteBuffer pass = ByteBuffer.allocate(PASS_BYTES)
                .order(ByteOrder.nativeOrder())
                .putLong(segments[side])
                .putLong(segments[1 - side])
                .putLong(counters)
                .putLong(cursors)
                .putLong(bounds)
                .putLong(tiles)
                .putLong(uncountedTiles)
                .putLong(fills)
                .putLong(leaves)
                .putLong(inOrder)
                .putInt(side * countersALevel)
                .putInt(ThreadLocalRandom.current().nextInt())
                .putInt(uncountedTileCount);
        pass.asIntBuffer().put(firstLeaves);
        return pass.array();
    }
}

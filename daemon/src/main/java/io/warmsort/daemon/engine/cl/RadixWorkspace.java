package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.plan.RadixTuning;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.nio.ByteOrder;

/**
 * The scratch buffer of one radix sort: room for the keys, then the lists of cl/radix/work.cl, each long enough for
 * any input.
 */
final class RadixWorkspace {
    static final int SEGMENT_BYTES = 64;
    static final int FILL_BYTES = 16;
    static final int FILL_ITEMS = 32_768;
    private static final int SPAN_BYTES = 8;
    private static final int PASS_BYTES = 104;
    static final int ALIGNMENT = 256;

    private final DType type;
    private final long[] segments = new long[2];
    private final long counters;
    private final long cursors;
    private final long bounds;
    private final long tiles;
    private final long uncountedTiles;
    private final long fills;
    private final long leaves;
    private final int countersALevel;
    private final int mostBuckets;
    private long bytes;

    RadixWorkspace(RadixTuning tuning, DType type, long count) {
        this.type = type;
        long mostSegments = count / tuning.largestLeaf() + 1;
        long mostTiles = count / tuning.tileItems() + mostSegments;
        // A segment has the least number of counters, or the buckets it wants rounded up to a power of two.
        long mostCounters = (mostSegments << RadixTuning.LEAST_DIGIT_BITS) + 2 * (count / tuning.leafTarget());
        countersALevel = Math.toIntExact(aligned(mostCounters));
        // Each bucket has a counter, from its own level or the one before.
        mostBuckets = 2 * countersALevel;

        take(count, type.bytes());
        segments[0] = take(mostSegments, SEGMENT_BYTES);
        segments[1] = take(mostSegments, SEGMENT_BYTES);
        counters = take(2L * countersALevel, Integer.BYTES);
        cursors = take(mostBuckets, Integer.BYTES);
        bounds = take(mostBuckets, Math.max(type.bytes(), Integer.BYTES));
        tiles = take(mostTiles, Integer.BYTES);
        uncountedTiles = take(mostTiles, Integer.BYTES);
        fills = take(mostBuckets + count / FILL_ITEMS, FILL_BYTES);
        leaves = take((long) mostBuckets * tuning.leafThreads().size(), SPAN_BYTES);
    }

    long bytes() {
        return bytes;
    }

    /** The kernels' Pass. Level 0 is the one before the first split. */
    MemorySegment pass(
            SegmentAllocator allocator, int level, boolean descending, boolean encoded, int seed, long size) {
        MemorySegment pass = allocator.allocate(PASS_BYTES, Long.BYTES);
        int side = level % 2;
        pass.asByteBuffer()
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
                .putInt(side * countersALevel)
                .putInt(mostBuckets)
                .putInt(KernelSource.kindCode(type.kind()))
                .putInt(descending ? 1 : 0)
                .putInt(encoded ? 1 : 0)
                .putInt(seed)
                .putInt((int) size);
        return pass;
    }

    private long take(long entries, int entryBytes) {
        long offset = bytes;
        bytes += aligned(entries * entryBytes);
        return offset;
    }

    private static long aligned(long size) {
        return Math.ceilDiv(size, ALIGNMENT) * ALIGNMENT;
    }
}

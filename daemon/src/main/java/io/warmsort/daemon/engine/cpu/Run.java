package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.job.SortSpec;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongToIntFunction;

/** Ranks on the heap, where {@link Arrays#sort} can reach them. For a stable sort each has its index beside it. */
final class Run {
    /** The most that one holds, which bounds the heap that a thread needs. */
    static final int MOST = 1 << 19;

    private final SortSpec spec;
    private final long[] ranks;
    private final long[] indices;
    private int size;

    Run(SortSpec spec, int capacity) {
        this.spec = spec;
        this.ranks = new long[capacity];
        this.indices = new long[spec.stable() ? capacity : 0];
    }

    boolean isFull() {
        return size == ranks.length;
    }

    void add(long rank, long index) {
        if (spec.stable()) {
            indices[size] = index;
        }
        ranks[size++] = rank;
    }

    long rank(int position) {
        return ranks[position];
    }

    long index(int position) {
        return spec.stable() ? indices[position] : 0;
    }

    /** Sorts, and keeps only so many of the first. */
    void sortAndKeep(int count) {
        if (!spec.stable()) {
            Arrays.sort(ranks, 0, size);
        } else if (spec.type().bytes() < Long.BYTES) {
            sortStablyBy(rank -> (int) rank);
        } else {
            sortStablyBy(rank -> (int) rank ^ Integer.MIN_VALUE);
            sortStablyBy(rank -> (int) (rank >> Integer.SIZE));
        }
        size = count;
    }

    /** A digit above a position makes distinct longs, so that an unstable sort of them is stable. */
    private void sortStablyBy(LongToIntFunction digit) {
        long[] order = new long[size];
        Arrays.setAll(order, i -> ((long) digit.applyAsInt(ranks[i]) << Integer.SIZE) | i);
        Arrays.sort(order);
        for (long[] column : List.of(ranks, indices)) {
            long[] before = Arrays.copyOf(column, size);
            for (int i = 0; i < size; i++) {
                column[i] = before[(int) order[i]];
            }
        }
    }
}

package io.warmsort.daemon.plan;

import io.warmsort.daemon.job.Rows;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;

/**
 * Rows that are sorted by the same launches.
 *
 * @param firstListed where their numbers start in {@link Grouping#listed}; empty if they are all the rows
 */
public record RowSet(long rows, long longest, OptionalInt firstListed) {
    /** Sets that hold each row that is not empty once, and the row numbers of all the sets, end to end. */
    @SuppressWarnings("ArrayRecordComponent") // Millions of numbers, on their way to a device.
    public record Grouping(List<RowSet> sets, int[] listed) {}

    public static RowSet of(Rows rows) {
        return new RowSet(rows.rows(), rows.longest(), OptionalInt.empty());
    }

    public static Grouping all(Rows rows) {
        return new Grouping(List.of(of(rows)), new int[0]);
    }

    /** Groups rows by the power of two that holds them, so that padding a set's rows alike at most doubles them. */
    public static Grouping byLength(Rows rows) {
        if (!(rows instanceof Rows.Ragged ragged)) {
            return all(rows);
        }
        int[] counts = new int[Long.SIZE];
        long[] longest = new long[Long.SIZE];
        for (int row = 0; row < ragged.rows(); row++) {
            long length = ragged.length(row);
            if (length > 0) {
                counts[bitsFor(length)]++;
                longest[bitsFor(length)] = Math.max(longest[bitsFor(length)], length);
            }
        }
        var sets = new ArrayList<RowSet>();
        int[] next = new int[Long.SIZE];
        int total = 0;
        for (int bits = 0; bits < Long.SIZE; bits++) {
            next[bits] = total;
            if (counts[bits] > 0) {
                sets.add(new RowSet(counts[bits], longest[bits], OptionalInt.of(total)));
            }
            total += counts[bits];
        }
        int[] listed = new int[total];
        for (int row = 0; row < ragged.rows(); row++) {
            if (ragged.length(row) > 0) {
                listed[next[bitsFor(ragged.length(row))]++] = row;
            }
        }
        return new Grouping(List.copyOf(sets), listed);
    }

    /** The exponent of the least power of two that is at least this positive length. */
    public static int bitsFor(long length) {
        return Long.SIZE - Long.numberOfLeadingZeros(length - 1);
    }
}

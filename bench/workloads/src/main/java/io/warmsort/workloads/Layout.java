package io.warmsort.workloads;

import java.util.SplittableRandom;
import java.util.stream.LongStream;

/** How an array divides into rows, each of which is sorted by itself. */
public sealed interface Layout {
    static Layout flat(long keys) {
        return new Axis(1, keys, 1);
    }

    /** Rows whose lengths follow a power law, from 1 to {@code longest}: each doubling is half as frequent. */
    static Segments powerLaw(long keys, long longest, long seed) {
        var random = new SplittableRandom(seed);
        return new Segments(LongStream.concat(
                        LongStream.iterate(
                                0,
                                start -> start < keys,
                                start -> start + (long) Math.min(1 / (1 - random.nextDouble()), (double) longest)),
                        LongStream.of(keys))
                .toArray());
    }

    long rows();

    long keys();

    long length(long row);

    /** Where in the array a row's first key is. */
    long start(long row);

    /** From one key of a row to the next. */
    long stride();

    /** What is left of the array when each row keeps only its first keys. */
    Layout cutTo(long limit);

    /** A row-major array of shape [outer, length, inner], whose rows run along the middle axis. */
    record Axis(long outer, long length, long inner) implements Layout {
        @Override
        public long rows() {
            return outer * inner;
        }

        @Override
        public long keys() {
            return rows() * length;
        }

        @Override
        public long length(long row) {
            return length;
        }

        @Override
        public long start(long row) {
            return row / inner * length * inner + row % inner;
        }

        @Override
        public long stride() {
            return inner;
        }

        @Override
        public Layout cutTo(long limit) {
            return new Axis(outer, Math.min(length, limit), inner);
        }
    }

    /** Rows of any lengths, end to end. */
    final class Segments implements Layout {
        private final long[] offsets;

        /** The offsets run from 0 to the number of keys. */
        public Segments(long... offsets) {
            this.offsets = offsets.clone();
        }

        public static Segments ofLengths(LongStream lengths) {
            long[] offsets = LongStream.concat(LongStream.of(0), lengths).toArray();
            for (int row = 1; row < offsets.length; row++) {
                offsets[row] += offsets[row - 1];
            }
            return new Segments(offsets);
        }

        public long[] offsets() {
            return offsets.clone();
        }

        @Override
        public long rows() {
            return offsets.length - 1L;
        }

        @Override
        public long keys() {
            return offsets[offsets.length - 1];
        }

        @Override
        public long length(long row) {
            return start(row + 1) - start(row);
        }

        @Override
        public long start(long row) {
            return offsets[(int) row];
        }

        @Override
        public long stride() {
            return 1;
        }

        @Override
        public Layout cutTo(long limit) {
            return ofLengths(LongStream.range(0, rows()).map(row -> Math.min(length(row), limit)));
        }

        @Override
        public String toString() {
            return keys() + " keys in " + rows() + " segments";
        }
    }
}

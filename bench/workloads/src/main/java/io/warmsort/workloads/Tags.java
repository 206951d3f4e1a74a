package io.warmsort.workloads;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** Values that look random, but whose first four bytes say where in the input they stood. */
final class Tags {
    static final int BYTES = Integer.BYTES;

    private static final int SCRAMBLE = 0x9e3779b9;
    private static final int UNSCRAMBLE = 0x144cbc89;

    private Tags() {}

    static void fill(MemorySegment values, int width) {
        long count = width == 0 ? 0 : values.byteSize() / width;
        Blocks.starts(count).forEach(from -> {
            for (long place = from, to = Blocks.end(from, count); place < to; place++) {
                int filled = 0;
                if (width >= BYTES) {
                    values.set(JAVA_INT_UNALIGNED, place * width, (int) place * SCRAMBLE);
                    filled = BYTES;
                }
                for (long at = place * width + filled; at < (place + 1) * width; at++) {
                    values.set(JAVA_BYTE, at, (byte) Hash.of(at));
                }
            }
        });
    }

    /** Where the value that now stands at {@code place} came from. */
    static long origin(MemorySegment values, int width, long place) {
        return Integer.toUnsignedLong(values.get(JAVA_INT_UNALIGNED, place * width) * UNSCRAMBLE);
    }
}

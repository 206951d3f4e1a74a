package io.warmsort.daemon.job;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;

/** The pairs of a {@link PairsJob}: for each, the numbers of its query set and of its train set. */
public final class PairList {
    private final MemorySegment numbers;

    /** Checks the numbers, which nobody else may be able to change. */
    public PairList(MemorySegment numbers, int sets) {
        this.numbers = numbers;
        for (long i = 0; i < 2 * size(); i++) {
            long set = Integer.toUnsignedLong(numbers.getAtIndex(JAVA_INT, i));
            if (set >= sets) {
                String field = "pairs[" + i / 2 + "]";
                throw JobException.invalid(
                        field, "%s names set %d, but there are only %d sets".formatted(field, set, sets));
            }
        }
    }

    public long size() {
        return numbers.byteSize() / (2 * Integer.BYTES);
    }

    public int query(long position) {
        return numbers.getAtIndex(JAVA_INT, 2 * position);
    }

    public int train(long position) {
        return numbers.getAtIndex(JAVA_INT, 2 * position + 1);
    }
}

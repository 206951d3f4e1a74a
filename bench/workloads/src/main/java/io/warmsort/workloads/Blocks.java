package io.warmsort.workloads;

import java.util.function.LongBinaryOperator;
import java.util.stream.LongStream;

/** Spreads a pass over an array across the cores. */
final class Blocks {
    private static final long KEYS = 1 << 16;

    private Blocks() {}

    /** The results of calling {@code work(from, to)} on each block. */
    static LongStream map(long count, LongBinaryOperator work) {
        return starts(count).map(from -> work.applyAsLong(from, end(from, count)));
    }

    static LongStream starts(long count) {
        return LongStream.range(0, Math.ceilDiv(count, KEYS)).parallel().map(block -> block * KEYS);
    }

    static long end(long start, long count) {
        return Math.min(start + KEYS, count);
    }
}

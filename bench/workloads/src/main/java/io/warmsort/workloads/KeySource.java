package io.warmsort.workloads;

import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Makes arrays of keys. */
@FunctionalInterface
public interface KeySource {
    /** The bits of one key of an array of {@code count}. */
    long key(KeyType type, long index, long count, SplittableRandom random);

    /** Fills a segment that other threads may access. Equal seeds give equal keys on any number of cores. */
    default void fill(KeyType type, MemorySegment keys, long seed) {
        long count = type.count(keys);
        Blocks.starts(count).forEach(from -> {
            var random = new SplittableRandom(Hash.of(Hash.of(seed) + from));
            for (long i = from, to = Blocks.end(from, count); i < to; i++) {
                type.set(keys, i, key(type, i, count, random));
            }
        });
    }

    /** Draws from a column of real measurements, each moved by about a thousandth of its value. NaNs stay NaNs. */
    static KeySource resampling(double[] column) {
        double[] values = column.clone();
        double largest = Double.MIN_NORMAL;
        for (double value : values) {
            largest = Double.isFinite(value) ? Math.max(largest, Math.abs(value)) : largest;
        }
        double limit = 2 * largest;
        return (type, _, _, random) ->
                type.ofReal(values[random.nextInt(values.length)] * (1 + 1e-3 * random.nextGaussian()), limit);
    }
}

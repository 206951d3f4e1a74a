package io.warmsort.workloads;

import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.stream.LongStream;

/** Judges a sort of keys alone. Segments must be accessible from other threads. */
public final class SortOracle {
    private SortOracle() {}

    /** The right result, from a plain comparison sort. Slow above a few million keys. */
    public static MemorySegment sorted(KeyType type, boolean descending, MemorySegment keys) {
        long[] order = LongStream.range(0, type.count(keys))
                .mapToObj(i -> type.get(keys, i))
                .sorted((a, b) -> type.compare(a, b, descending))
                .mapToLong(Long::longValue)
                .toArray();
        var result = MemorySegment.ofArray(new byte[Math.toIntExact(keys.byteSize())]);
        for (int i = 0; i < order.length; i++) {
            type.set(result, i, order[i]);
        }
        return result;
    }

    /** A hash of the keys' bit patterns that does not depend on their order. */
    public static long multisetHash(KeyType type, MemorySegment keys) {
        return Blocks.map(type.count(keys), (from, to) -> {
                    long sum = 0;
                    for (long i = from; i < to; i++) {
                        sum += Hash.of(type.get(keys, i));
                    }
                    return sum;
                })
                .sum();
    }

    /** In linear time: what is wrong with a result, given the {@link #multisetHash} of its input. */
    public static Optional<String> fault(KeyType type, boolean descending, long inputHash, MemorySegment result) {
        long count = type.count(result);
        long misplaced = Blocks.map(count, (from, to) -> {
                    for (long i = Math.max(from, 1); i < to; i++) {
                        if (type.compare(type.get(result, i - 1), type.get(result, i), descending) > 0) {
                            return i;
                        }
                    }
                    return count;
                })
                .min()
                .orElse(count);
        if (misplaced < count) {
            return Optional.of("key %d of %d (0x%x) belongs before its predecessor (0x%x)"
                    .formatted(misplaced, count, type.get(result, misplaced), type.get(result, misplaced - 1)));
        }
        return multisetHash(type, result) == inputHash
                ? Optional.empty()
                : Optional.of("the keys are in order, but are not those of the input");
    }
}

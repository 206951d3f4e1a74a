package io.warmsort.bench.sort;

import io.warmsort.workloads.KeyType;
import java.lang.foreign.MemorySegment;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;

final class Keys {
    private Keys() {}

    /** Changes each key's bits, on all cores. The target may be the source. */
    static void map(KeyType type, MemorySegment source, MemorySegment target, LongUnaryOperator change) {
        LongStream.range(0, type.count(source))
                .parallel()
                .forEach(i -> type.set(target, i, change.applyAsLong(type.get(source, i))));
    }
}

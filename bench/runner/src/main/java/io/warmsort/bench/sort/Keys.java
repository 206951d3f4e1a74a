package io.warmsort.bench.sort;

import io.warmsort.bench.Entrant;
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

    /** Gives the same bits to the floats among which a peer promises no order. */
    static void makeAlike(Entrant maker, KeyType type, MemorySegment source, MemorySegment target) {
        map(type, source, target, bits -> representative(maker, type, bits));
    }

    /** Peers may tie the zeros, and numpy rewrites NaNs. CUB puts NaNs with the sign bit first, the rest put all last. */
    private static long representative(Entrant maker, KeyType type, long bits) {
        long sign = 1L << (type.bytes() * Byte.SIZE - 1);
        if (!type.isNan(bits)) {
            return bits == sign ? 0 : bits;
        }
        return maker.isCub() && (bits & sign) != 0 ? negativeInfinity(type) : sign - 1;
    }

    private static long negativeInfinity(KeyType type) {
        return switch (type) {
            case F16 -> Short.toUnsignedLong(Float.floatToFloat16(Float.NEGATIVE_INFINITY));
            case F32 -> Integer.toUnsignedLong(Float.floatToRawIntBits(Float.NEGATIVE_INFINITY));
            default -> Double.doubleToRawLongBits(Double.NEGATIVE_INFINITY);
        };
    }
}

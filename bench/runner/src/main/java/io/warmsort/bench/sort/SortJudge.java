package io.warmsort.bench.sort;

import io.warmsort.bench.Cell;
import io.warmsort.bench.Entrant;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.SortOracle;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.LongUnaryOperator;

/** Checks order and content in linear time. Peers' floats are first made alike wherever the peer promises no order. */
final class SortJudge implements Cell.Judge {
    private final KeyType type;
    private final MemorySegment input;
    private final long inputHash;

    SortJudge(KeyType type, MemorySegment input) {
        this.type = type;
        this.input = input;
        inputHash = SortOracle.multisetHash(type, input);
    }

    @Override
    public Optional<String> fault(Entrant maker, MemorySegment result) {
        if (maker == Entrant.WARMSORT || !type.isFloat()) {
            return SortOracle.fault(type, false, inputHash, result);
        }
        LongUnaryOperator alike = bits -> representative(maker, bits);
        Keys.map(type, result, result, alike);
        Optional<String> disorder = SortOracle.fault(type, false, SortOracle.multisetHash(type, result), result);
        long resultHash = SortOracle.multisetHash(type, result);
        Keys.map(type, input, result, alike);
        return disorder.or(() -> resultHash == SortOracle.multisetHash(type, result)
                ? Optional.empty()
                : Optional.of("the keys are in order, but are not those of the input"));
    }

    /** Peers may tie the zeros, and numpy rewrites NaNs. CUB puts NaNs with the sign bit first, the rest put all last. */
    private long representative(Entrant maker, long bits) {
        long sign = 1L << (type.bytes() * Byte.SIZE - 1);
        if (!type.isNan(bits)) {
            return bits == sign ? 0 : bits;
        }
        return maker == Entrant.CUB && (bits & sign) != 0 ? negativeInfinity() : sign - 1;
    }

    private long negativeInfinity() {
        return switch (type) {
            case F16 -> Short.toUnsignedLong(Float.floatToFloat16(Float.NEGATIVE_INFINITY));
            case F32 -> Integer.toUnsignedLong(Float.floatToRawIntBits(Float.NEGATIVE_INFINITY));
            default -> Double.doubleToRawLongBits(Double.NEGATIVE_INFINITY);
        };
    }
}

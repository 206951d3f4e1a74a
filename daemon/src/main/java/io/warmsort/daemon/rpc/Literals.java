package io.warmsort.daemon.rpc;

import com.google.protobuf.ByteString;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.JobException;
import io.warmsort.v1.Literal;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Converts between numbers that are written out and an array's bytes. */
final class Literals {
    /** The longest that one number is on the wire. */
    static final int MOST_WIRE_BYTES = 10;

    private Literals() {}

    static MemorySegment decode(String field, DType type, Literal literal) {
        String list = switch (type.kind()) {
            case SIGNED, TIME -> "ints";
            case UNSIGNED -> "uints";
            case FLOAT -> "floats";
        };
        long[] elements = switch (type.kind()) {
            case SIGNED, TIME ->
                literal.getIntsList().stream().mapToLong(Long::longValue).toArray();
            case UNSIGNED ->
                literal.getUintsList().stream().mapToLong(Long::longValue).toArray();
            case FLOAT ->
                literal.getFloatsList().stream()
                        .mapToLong(value -> floatBits(type, value))
                        .toArray();
        };
        if (elements.length != literal.getIntsCount() + literal.getUintsCount() + literal.getFloatsCount()) {
            throw JobException.invalid(field, "%s must hold its %s numbers in %s alone".formatted(field, type, list));
        }
        var bytes =
                ByteBuffer.allocate(elements.length * type.bytes() + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < elements.length; i++) {
            boolean overflowed = type.kind() == DType.Kind.FLOAT
                    ? Double.isFinite(literal.getFloats(i)) && Double.isInfinite(floatValue(type, elements[i]))
                    : extend(type, elements[i]) != elements[i];
            if (overflowed) {
                String element = "%s.%s[%d]".formatted(field, list, i);
                String value = switch (type.kind()) {
                    case SIGNED, TIME -> Long.toString(elements[i]);
                    case UNSIGNED -> Long.toUnsignedString(elements[i]);
                    case FLOAT -> Double.toString(literal.getFloats(i));
                };
                throw JobException.invalid(element, "%s is %s, which %s cannot hold".formatted(element, value, type));
            }
            // The next element overwrites the spare bytes.
            bytes.putLong(i * type.bytes(), elements[i]);
        }
        return MemorySegment.ofBuffer(bytes.limit(elements.length * type.bytes()));
    }

    static Literal encode(DType type, ByteString data) {
        var bytes = ByteBuffer.allocate(data.size() + Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        data.copyTo(bytes);
        var literal = Literal.newBuilder();
        for (int offset = 0; offset < data.size(); offset += type.bytes()) {
            long element = extend(type, bytes.getLong(offset));
            switch (type.kind()) {
                case SIGNED, TIME -> literal.addInts(element);
                case UNSIGNED -> literal.addUints(element);
                case FLOAT -> literal.addFloats(floatValue(type, element));
            }
        }
        return literal.build();
    }

    /** Widens the type's low bits to a long. Floats go as signed words. */
    private static long extend(DType type, long bits) {
        int spare = Long.SIZE - type.bytes() * Byte.SIZE;
        return type.kind() == DType.Kind.UNSIGNED ? (bits << spare) >>> spare : (bits << spare) >> spare;
    }

    private static long floatBits(DType type, double value) {
        return switch (type) {
            case F16 -> Float.floatToFloat16(roundToOdd(value));
            case F32 -> Float.floatToRawIntBits((float) value);
            default -> Double.doubleToRawLongBits(value);
        };
    }

    private static double floatValue(DType type, long bits) {
        return switch (type) {
            case F16 -> Float.float16ToFloat((short) bits);
            case F32 -> Float.intBitsToFloat((int) bits);
            default -> Double.longBitsToDouble(bits);
        };
    }

    /** Rounding to nearest twice could turn a near tie into a tie. */
    private static float roundToOdd(double value) {
        float nearest = (float) value;
        boolean keep = nearest == value || Float.isNaN(nearest) || (Float.floatToRawIntBits(nearest) & 1) == 1;
        return keep ? nearest : Math.nextAfter(nearest, value);
    }
}

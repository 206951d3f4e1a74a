package io.warmsort.cli.files;

import java.util.function.ObjLongConsumer;

/** Spells elements. A float gets the fewest digits that read back as the same float. */
final class NumberPrinter {
    /** Python's range for writing floats without an exponent. */
    private static final int LOWEST_PLAIN_EXPONENT = -4;

    private static final int HIGHEST_PLAIN_EXPONENT = 15;

    private NumberPrinter() {}

    /** Appends an element, given its sign-extended bits. */
    static ObjLongConsumer<StringBuilder> of(ElementType type) {
        int width = type.dtype().bytes();
        return switch (type.dtype()) {
            case I8, I16, I32, I64 -> StringBuilder::append;
            case U8, U16, U32 -> (text, bits) -> text.append(Segments.unsigned(bits, width));
            case U64 -> (text, bits) -> text.append(Long.toUnsignedString(bits));
            case F16 -> (text, bits) -> append(text, Float.float16ToFloat((short) bits));
            case F32 -> (text, bits) -> append(text, Float.intBitsToFloat((int) bits));
            case F64 -> (text, bits) -> respell(text, Double.toString(Double.longBitsToDouble(bits)));
            case TIME -> {
                ObjLongConsumer<StringBuilder> time =
                        type.isDatetime() ? DatePrinter.of(type.tick()) : StringBuilder::append;
                yield (text, ticks) -> {
                    if (ticks == Long.MIN_VALUE) {
                        text.append("NaT");
                    } else {
                        time.accept(text, ticks);
                    }
                };
            }
        };
    }

    static void append(StringBuilder text, float value) {
        respell(text, Float.toString(value));
    }

    /** Java turns to an exponent at ten million, which {@code sort -n} and people misread. */
    private static void respell(StringBuilder text, String java) {
        int marker = java.indexOf('E');
        if (marker < 0) {
            text.append(java.endsWith("y") ? java.replace("Infinity", "inf") : java.endsWith("N") ? "nan" : java);
            return;
        }
        int exponent = Integer.parseInt(java, marker + 1, java.length(), 10);
        int point = java.indexOf('.');
        int end = java.charAt(marker - 1) == '0' ? marker - 1 : marker;
        if (exponent < LOWEST_PLAIN_EXPONENT || exponent > HIGHEST_PLAIN_EXPONENT) {
            text.append(java.replace('E', 'e'));
        } else if (exponent < 0) {
            text.append(java, 0, point - 1)
                    .append("0.")
                    .repeat('0', -exponent - 1)
                    .append(java.charAt(point - 1))
                    .append(java, point + 1, end);
        } else {
            int newPoint = point + 1 + exponent;
            text.append(java, 0, point).append(java, point + 1, Math.min(newPoint, end));
            if (newPoint < end) {
                text.append('.').append(java, newPoint, end);
            } else {
                text.repeat('0', newPoint - end).append(".0");
            }
        }
    }
}

package io.warmsort.cli.files;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import io.warmsort.client.DType;
import java.math.BigDecimal;
import java.util.Locale;

/**
 * Turns a line into one element's bits, or refuses it.
 *
 * @param asked whether the user chose the type, and with it the rounding of whole numbers that a float cannot hold
 */
record NumberParser(DType dtype, boolean asked) {
    private static final int DIGITS_THAT_FIT_I64 = 18;
    private static final double FIRST_INEXACT_WHOLE = 0x1p53;
    private static final String ROUND_ADVICE = ": give --dtype f64 to round keys";

    /** Why a line is not read, as the rest of a sentence about it. */
    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;

        Refusal(String complaint) {
            super(complaint, null, false, false);
        }

        String complaint() {
            return String.valueOf(getMessage());
        }
    }

    long bits(Lines line) throws Refusal {
        return switch (dtype) {
            case I8, I16, I32, I64 -> signed(line);
            case U8, U16, U32, U64 -> unsigned(line);
            case TIME -> line.last() > '9' && line.text().equalsIgnoreCase("nat") ? Long.MIN_VALUE : signed(line);
            case F16 -> Float.floatToFloat16((float) floating(line));
            case F32 -> Float.floatToRawIntBits((float) floating(line));
            case F64 -> Double.doubleToRawLongBits(floating(line));
        };
    }

    /** Whether the line is digits alone, after a sign. */
    static boolean isWhole(Lines line) {
        byte[] bytes = line.bytes();
        int at = firstDigit(line);
        while (at < line.to() && isDigit(bytes[at])) {
            at++;
        }
        return at == line.to() && isDigit(line.last());
    }

    /** Whether a whole number is above the largest i64. */
    static boolean needsU64(Lines line) {
        try {
            return line.length() > DIGITS_THAT_FIT_I64
                    && line.first() != '-'
                    && new NumberParser(DType.U64, false).magnitude(line) < 0;
        } catch (Refusal beyond64Bits) {
            return true;
        }
    }

    private long signed(Lines line) throws Refusal {
        long magnitude = magnitude(line);
        boolean negative = line.first() == '-';
        long lowest = 1L << (8 * dtype.bytes() - 1);
        if (Long.compareUnsigned(magnitude, negative ? lowest : lowest - 1) > 0) {
            throw outOfRange();
        }
        return negative ? -magnitude : magnitude;
    }

    private long unsigned(Lines line) throws Refusal {
        long magnitude = magnitude(line);
        if (Long.numberOfLeadingZeros(magnitude) < Long.SIZE - 8 * dtype.bytes()
                || (line.first() == '-' && magnitude != 0)) {
            throw outOfRange();
        }
        return magnitude;
    }

    /** The digits, as an unsigned number. */
    private long magnitude(Lines line) throws Refusal {
        if (!isWhole(line)) {
            throw new Refusal("is not a whole number, as --dtype " + dtype + " needs");
        }
        byte[] bytes = line.bytes();
        long value = 0;
        int first = firstDigit(line);
        for (int at = first; at < line.to(); at++) {
            int digit = bytes[at] - '0';
            if (at - first > DIGITS_THAT_FIT_I64
                    && Long.compareUnsigned(value, Long.divideUnsigned(-1L - digit, 10)) > 0) {
                throw outOfRange();
            }
            value = 10 * value + digit;
        }
        return value;
    }

    private double floating(Lines line) throws Refusal {
        // This also keeps out 5d and 5f, which are numbers only to Java.
        if (!isDigit(line.last()) && line.last() != '.') {
            return named(line);
        }
        double value;
        try {
            value = switch (dtype) {
                case F16 ->
                    Float.float16ToFloat(
                            Float.floatToFloat16(JavaFloatParser.parseFloat(line.bytes(), line.from(), line.length())));
                case F32 -> JavaFloatParser.parseFloat(line.bytes(), line.from(), line.length());
                default -> JavaDoubleParser.parseDouble(line.bytes(), line.from(), line.length());
            };
        } catch (NumberFormatException _) {
            throw notANumber(line);
        }
        if (Double.isInfinite(value) || (value == 0 && !spellsZero(line))) {
            throw outOfRange();
        }
        if (!asked
                && Math.abs(value) >= FIRST_INEXACT_WHOLE
                && isWhole(line)
                && new BigDecimal(value).compareTo(new BigDecimal(line.text())) != 0) {
            throw new Refusal("would lose digits as the f64 that other lines need" + ROUND_ADVICE);
        }
        return value;
    }

    private static boolean spellsZero(Lines line) {
        for (int at = line.from(); at < line.to() && Character.toLowerCase(line.bytes()[at]) != 'e'; at++) {
            if (isDigit(line.bytes()[at]) && line.bytes()[at] != '0') {
                return false;
            }
        }
        return true;
    }

    private static double named(Lines line) throws Refusal {
        return switch (line.text().toLowerCase(Locale.ROOT)) {
            case "nan", "+nan", "-nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            default -> throw notANumber(line);
        };
    }

    private static Refusal notANumber(Lines line) {
        return new Refusal(
                line.text().matches("[-+.\\deE]+[,;\\h][-+.\\deE,;\\h]*")
                        ? "is ambiguous: write one number a line, with a decimal point and no thousands separators"
                        : "is not a number");
    }

    private Refusal outOfRange() {
        return new Refusal("is outside the range of " + dtype + (asked || dtype == DType.F64 ? "" : ROUND_ADVICE));
    }

    private static int firstDigit(Lines line) {
        return line.first() == '-' || line.first() == '+' ? line.from() + 1 : line.from();
    }

    private static boolean isDigit(byte character) {
        return character >= '0' && character <= '9';
    }
}

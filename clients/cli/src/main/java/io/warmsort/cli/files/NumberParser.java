package io.warmsort.cli.files;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import io.warmsort.client.DType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Turns the text of one number into an element's bits, or refuses it where that would change its value.
 *
 * @param asked whether the user chose the type, and with it the rounding of whole numbers that a float cannot hold
 */
record NumberParser(DType dtype, boolean asked, DecimalMark mark) {
    static final int LONGEST = 4096;
    static final String TOO_LONG = "is longer than " + LONGEST + " characters: write one number a line";

    private static final double FIRST_INEXACT_WHOLE = 0x1p53;
    private static final Pattern NUMBER =
            Pattern.compile("(?i)[-+]?(?:(?:\\d++[.,]?\\d*+|[.,]\\d++)(?:e[-+]?\\d++)?|nan|inf|infinity)|nat");
    private static final Pattern LEADING_ZERO = Pattern.compile("[-+]?0\\d");
    private static final Pattern WHOLE = Pattern.compile("[-+]?\\d++");
    private static final Pattern NUMBERS_AND_MARKS = Pattern.compile("[-+.,]?\\d++[.,;'\\h][-+.,;'\\deE\\h]*+");

    /** Why a number is not read, as the rest of a sentence about it. */
    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1;

        Refusal(String complaint) {
            super(complaint, null, false, false);
        }
    }

    /** Of any type, and with either decimal mark. */
    static boolean isNumber(String text) {
        return NUMBER.matcher(text).matches();
    }

    static boolean isWhole(String text) {
        return WHOLE.matcher(text).matches();
    }

    static boolean hasLeadingZero(String number) {
        return LEADING_ZERO.matcher(number).lookingAt();
    }

    /** Whether it is a NaN, for which the type has no bits. */
    boolean isGap(String text, int from, int to) {
        return text.charAt(to - 1) > '9' && ElementType.isInteger(dtype) && isNaN(text.substring(from, to));
    }

    long bits(String text, int from, int to) throws Refusal {
        if (to - from > LONGEST) {
            throw new Refusal(TOO_LONG);
        }
        try {
            return switch (dtype) {
                case I64 -> Long.parseLong(text, from, to, 10);
                case U64 -> Long.parseUnsignedLong(text, from, to, 10);
                case I8, I16, I32, U8, U16, U32 -> narrow(Long.parseLong(text, from, to, 10));
                case TIME -> time(text, from, to);
                case F16 -> Float.floatToFloat16((float) floating(text, from, to));
                case F32 -> Float.floatToRawIntBits((float) floating(text, from, to));
                case F64 -> Double.doubleToRawLongBits(floating(text, from, to));
            };
        } catch (NumberFormatException _) {
            throw explain(text.substring(from, to));
        }
    }

    /** Whether its element would be written back as another number, or without the leading zeros of a code. */
    boolean alters(String number) {
        if (hasLeadingZero(number)) {
            return true;
        }
        if (ElementType.isInteger(dtype) || dtype == DType.TIME || number.charAt(number.length() - 1) > '9') {
            return false;
        }
        String plain = number.replace(',', '.');
        double value = rounded(plain, 0, plain.length());
        if (value == 0) {
            return false;
        }
        BigDecimal written = new BigDecimal(plain).stripTrailingZeros();
        var digits = new MathContext(written.precision(), RoundingMode.HALF_EVEN);
        return new BigDecimal(value).round(digits).compareTo(written) != 0;
    }

    private long narrow(long value) throws Refusal {
        if (ElementType.widen(dtype, value) != value) {
            throw outOfRange();
        }
        return value;
    }

    private static long time(String text, int from, int to) {
        if (text.charAt(to - 1) <= '9') {
            return Long.parseLong(text, from, to, 10);
        }
        String word = text.substring(from, to);
        return word.equalsIgnoreCase("nat") || isNaN(word) ? Long.MIN_VALUE : Long.parseLong(word);
    }

    private double floating(String text, int from, int to) throws Refusal {
        // This also keeps out 5d and 5f, which are numbers only to Java.
        if (text.charAt(to - 1) > '9') {
            return named(text.substring(from, to));
        }
        double value = mark == DecimalMark.POINT ? rounded(text, from, to) : withComma(text.substring(from, to));
        if (Double.isInfinite(value) || (value == 0 && !spellsZero(text, from, to))) {
            throw outOfRange();
        }
        if (!asked && Math.abs(value) >= FIRST_INEXACT_WHOLE && losesDigits(text.substring(from, to), value)) {
            throw new Refusal("would lose digits as an f64: give --dtype f64 to round keys");
        }
        return value;
    }

    private double withComma(String number) throws Refusal {
        if (number.indexOf('.') >= 0) {
            throw explain(number);
        }
        return rounded(number.replace(',', '.'), 0, number.length());
    }

    private double rounded(String text, int from, int to) {
        if (dtype == DType.F64) {
            return JavaDoubleParser.parseDouble(text, from, to - from);
        }
        float value = JavaFloatParser.parseFloat(text, from, to - from);
        return dtype == DType.F16 ? Float.float16ToFloat(Float.floatToFloat16(value)) : value;
    }

    private static boolean spellsZero(String text, int from, int to) {
        for (int at = from; at < to && Character.toLowerCase(text.charAt(at)) != 'e'; at++) {
            if (text.charAt(at) >= '1' && text.charAt(at) <= '9') {
                return false;
            }
        }
        return true;
    }

    /** A number such as 6.02e23 never had its last digits. */
    private static boolean losesDigits(String number, double value) {
        var written = new BigDecimal(number.replace(',', '.'));
        return written.scale() >= 0 && written.compareTo(new BigDecimal(value)) != 0;
    }

    private double named(String word) throws Refusal {
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "inf", "+inf", "infinity", "+infinity" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity" -> Double.NEGATIVE_INFINITY;
            case String other when isNaN(other) -> Double.NaN;
            default -> throw explain(word);
        };
    }

    private static boolean isNaN(String word) {
        return word.equalsIgnoreCase("nan") || word.equalsIgnoreCase("-nan") || word.equalsIgnoreCase("+nan");
    }

    private Refusal explain(String text) {
        if (isWhole(text)) {
            return outOfRange();
        }
        if (!isNumber(text) || text.equalsIgnoreCase("nat")) {
            return new Refusal(
                    NUMBERS_AND_MARKS.matcher(text).matches()
                            ? "is ambiguous: write one number there, with no thousands separators"
                            : "is not a number");
        }
        if (text.indexOf(mark.other().character()) >= 0) {
            String other = mark.other().name().toLowerCase(Locale.ROOT);
            return new Refusal("is ambiguous: give --decimal " + other + " if the " + other
                    + " is this file's decimal mark, and otherwise remove it");
        }
        return new Refusal("is not written as a whole number, as --dtype " + dtype + " needs");
    }

    private Refusal outOfRange() {
        return new Refusal(
                asked || dtype == DType.F64
                        ? "is outside the range of " + dtype
                        : "does not fit in 64 bits beside the other numbers: give --dtype f64 to round keys");
    }
}

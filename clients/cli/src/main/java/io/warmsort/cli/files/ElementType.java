package io.warmsort.cli.files;

import io.warmsort.client.DType;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file's element type, and the key type that sorts it.
 *
 * @param descr its name in a .npy header, such as {@code >f8} or {@code <M8[ns]}
 */
record ElementType(DType dtype, String descr) {
    private static final Pattern DESCR = Pattern.compile("[<>|=]?([A-Za-z])(\\d*)(\\[\\w+])?");

    /** Little-endian. */
    static ElementType of(DType dtype) {
        char kind = dtype == DType.TIME ? 'm' : dtype.toString().charAt(0);
        return new ElementType(dtype, (dtype.bytes() == 1 ? "|" : "<") + kind + dtype.bytes());
    }

    static ElementType parse(String descr) throws IOException {
        Matcher parts = DESCR.matcher(descr);
        String code = parts.matches() ? parts.group(1) + parts.group(2) : "unknown";
        DType dtype = switch (code) {
            case "i1" -> DType.I8;
            case "i2" -> DType.I16;
            case "i4" -> DType.I32;
            case "i8" -> DType.I64;
            case "u1", "b1" -> DType.U8;
            case "u2" -> DType.U16;
            case "u4" -> DType.U32;
            case "u8" -> DType.U64;
            case "f2" -> DType.F16;
            case "f4" -> DType.F32;
            case "f8" -> DType.F64;
            case "M8", "m8" -> DType.TIME;
            default -> throw unsupported(family(code.charAt(0)) + " ('" + Excerpt.of(descr) + "')");
        };
        return new ElementType(dtype, descr);
    }

    private static String family(char kind) {
        return switch (kind) {
            case 'c' -> "complex numbers";
            case 'O' -> "pickled Python objects";
            case 'S', 'U', 'a' -> "strings";
            case 'V' -> "structured records";
            case 'f' -> "extended-precision floats";
            default -> "an unknown type";
        };
    }

    static IOException unsupported(String what) {
        return new IOException("it holds " + what
                + "; the supported types are bool, integers, f16 to f64, datetime64 and timedelta64");
    }

    boolean isBigEndian() {
        return descr.startsWith(">");
    }

    boolean isDatetime() {
        return descr.contains("M8[");
    }

    /** A datetime's tick, such as {@code ns} or {@code 15m}. */
    String tick() {
        return descr.substring(descr.indexOf('[') + 1, descr.length() - 1);
    }
}

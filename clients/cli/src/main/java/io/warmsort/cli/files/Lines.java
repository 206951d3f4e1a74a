package io.warmsort.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Steps through the lines of a block of text that are not blank, without the blanks around them, and allocates nothing for each. */
final class Lines {
    private final byte[] bytes;
    private int start;
    private int end = -1;
    private int from;
    private int to;

    Lines(MemorySegment block) {
        bytes = block.toArray(ValueLayout.JAVA_BYTE);
    }

    static boolean isBreak(byte character) {
        return character == '\n' || character == '\r';
    }

    private static boolean isBlank(byte character) {
        return character == ' ' || character == '\t';
    }

    boolean next() {
        while (end < bytes.length) {
            start = end + 1;
            int at = start;
            while (at < bytes.length && !isBreak(bytes[at])) {
                at++;
            }
            end = at;
            from = start;
            to = end;
            while (from < to && isBlank(bytes[from])) {
                from++;
            }
            while (from < to && isBlank(bytes[to - 1])) {
                to--;
            }
            if (from < to) {
                return true;
            }
        }
        return false;
    }

    /** The whole block. The line is {@link #from} up to {@link #to}. */
    byte[] bytes() {
        return bytes;
    }

    int from() {
        return from;
    }

    int to() {
        return to;
    }

    int length() {
        return to - from;
    }

    int untrimmedLength() {
        return end - start;
    }

    byte first() {
        return bytes[from];
    }

    byte last() {
        return bytes[to - 1];
    }

    String text() {
        return new String(bytes, from, length(), UTF_8);
    }
}

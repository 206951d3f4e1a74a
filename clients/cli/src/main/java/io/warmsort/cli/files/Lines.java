package io.warmsort.cli.files;

/** Steps through the lines of a text that are not blank, without the blanks around them. Unlike {@link String#lines}, it allocates nothing. */
final class Lines {
    private final String text;
    private int next;
    private int from;
    private int to;

    Lines(String text) {
        this.text = text;
    }

    private static boolean isBreak(char character) {
        return character == '\n' || character == '\r';
    }

    private static boolean isBlank(char character) {
        return character == ' ' || character == '\t';
    }

    boolean next() {
        int at = next;
        while (at < text.length() && (isBreak(text.charAt(at)) || isBlank(text.charAt(at)))) {
            at++;
        }
        from = at;
        while (at < text.length() && !isBreak(text.charAt(at))) {
            at++;
        }
        next = at;
        while (at > from && isBlank(text.charAt(at - 1))) {
            at--;
        }
        to = at;
        return from < to;
    }

    /** The line is this place of the text up to {@link #to}. */
    int from() {
        return from;
    }

    int to() {
        return to;
    }

    String line() {
        return text.substring(from, to);
    }

    /** Counted from 1, with the blank lines. */
    long number() {
        return text.substring(0, to).lines().count();
    }
}

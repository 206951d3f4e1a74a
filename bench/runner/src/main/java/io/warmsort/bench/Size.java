package io.warmsort.bench;

import java.util.List;
import java.util.regex.Pattern;

/** One count or several, as typed: {@code 1000}, {@code 2^28+12345} or {@code 100x10^6}. */
public record Size(String text, List<Long> counts) {
    private static final Pattern TERM = Pattern.compile("([+-]?)(\\d+)(?:\\^(\\d+))?");
    private static final Pattern SUM = Pattern.compile("\\d+(\\^\\d+)?([+-]\\d+(\\^\\d+)?)*");

    public static Size parse(String text) {
        try {
            return new Size(
                    text,
                    List.of(text.split("x", -1)).stream()
                            .map(sum -> count(sum, text))
                            .toList());
        } catch (ArithmeticException | NumberFormatException e) {
            throw new IllegalArgumentException("size " + text + " is too large", e);
        }
    }

    private static long count(String sum, String text) {
        long count = !SUM.matcher(sum).matches()
                ? 0
                : TERM.matcher(sum)
                        .results()
                        .mapToLong(term -> Math.powExact(
                                        Long.parseLong(term.group(2)),
                                        term.group(3) == null ? 1 : Integer.parseInt(term.group(3)))
                                * (term.group(1).equals("-") ? -1 : 1))
                        .reduce(0, Math::addExact);
        if (count <= 0) {
            throw new IllegalArgumentException("size " + text + " is not a positive count such as 1000 or 2^28+12345");
        }
        return count;
    }

    /** This size, after checking that it has one count for each name. */
    public Size requireAxes(String... names) {
        if (counts.size() != names.length) {
            throw new IllegalArgumentException("size " + text + " is not of the form " + String.join("x", names));
        }
        return this;
    }
}

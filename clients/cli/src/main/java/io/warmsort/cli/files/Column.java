package io.warmsort.cli.files;

import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A column as the user gave it: by its name, or by its position from 1.
 *
 * @param mayBeName false if the user said that it is a position
 */
record Column(String text, boolean isPosition, boolean mayBeName) {
    private static final Pattern NUMBER = Pattern.compile("(name:|position:|)(\\d{1,9})");

    static Column of(String given) {
        var number = NUMBER.matcher(given);
        return number.matches()
                ? new Column(number.group(2), !given.startsWith("name:"), !given.startsWith("position:"))
                : new Column(given, false, true);
    }

    boolean isNamedIn(Row row) {
        return !isPosition() && !namesakes(row).isEmpty();
    }

    /** Its place, from 0. A number beyond the row is a name if the row is known to be a header. */
    int in(Row row, boolean isHeader) throws LineException {
        int position = isPosition() ? Integer.parseInt(text) : 0;
        List<Integer> found = mayBeName ? namesakes(row) : List.of();
        if (position >= 1 && position <= row.cells().size()) {
            if (isHeader && !found.isEmpty() && !found.contains(position - 1)) {
                throw row.refusal("has a column named %s, and another at that position: give name:%<s or position:%<s"
                        .formatted(text));
            }
            return position - 1;
        }
        if (!isHeader || !mayBeName) {
            throw row.refusal("has no column " + text + ": they count from 1 to "
                    + row.cells().size() + (found.isEmpty() ? "" : ", and a name that is a number needs --header"));
        }
        if (found.size() != 1) {
            throw row.refusal("has " + (found.isEmpty() ? "no column" : found.size() + " columns") + " named \""
                    + Excerpt.of(text) + "\": give another name, or a position from 1");
        }
        return found.getFirst();
    }

    /** The cells with exactly this name or, failing that, with this name in other capitals. */
    private List<Integer> namesakes(Row row) {
        String wanted = plain(text);
        List<Integer> alike = IntStream.range(0, row.width())
                .filter(column -> plain(row.cell(column)).equalsIgnoreCase(wanted))
                .boxed()
                .toList();
        List<Integer> exact = alike.stream()
                .filter(column -> plain(row.cell(column)).equals(wanted))
                .toList();
        return exact.isEmpty() ? alike : exact;
    }

    /** numpy starts a header with "# ", and macOS writes accents apart from their letters. */
    private static String plain(String name) {
        return Normalizer.normalize(name.startsWith("# ") ? name.substring(2) : name, Normalizer.Form.NFC)
                .strip();
    }
}

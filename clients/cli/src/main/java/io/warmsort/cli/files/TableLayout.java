package io.warmsort.cli.files;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a table starts and which column is wanted, as its first rows show. Where a row could be either data or a
 * header, it asks.
 *
 * @param top the header, or else the first row
 * @param firstLine the first that may hold data
 * @param column counted from 0
 */
record TableLayout(Row top, boolean hasHeader, long firstLine, int column) {
    private static final Pattern LETTER = Pattern.compile("\\p{L}");

    /** A number with a word beside it, or one of the ways to write that a number is missing. */
    private static final Pattern SPOILT_NUMBER =
            Pattern.compile("(?i)(?<![\\p{L}\\d_.])[.]?\\d|^(?:#?n/?a|null|none|#.*[!?])$");

    /** A comment, or the line that tells a spreadsheet the separator. */
    private static final Pattern PREAMBLE = Pattern.compile("#(?:\\s.*)?|sep=.?");

    /** {@code head} is the first rows that hold something, of which there is at least one. */
    static TableLayout of(List<Row> head, TextOptions options) throws IOException {
        Column wanted = options.wanted();
        TableLayout layout;
        if (wanted == null || wanted.isPosition()) {
            layout = placed(head, wanted, options);
        } else if (Objects.equals(options.header(), false)) {
            throw new IOException("with --no-header, a column has no name: give its position from 1");
        } else {
            layout = named(head, wanted);
        }
        if (layout.hasHeader && options.header() == null) {
            layout.refuseSecondHeader(head);
        }
        return layout;
    }

    private static TableLayout placed(List<Row> head, @Nullable Column wanted, TextOptions options)
            throws LineException {
        boolean saidHeader = Objects.equals(options.header(), true);
        // A header may look like a comment, as numpy's does.
        int headerWidth = saidHeader ? head.getLast().cells().size() : Integer.MAX_VALUE;
        List<Row> rows = withoutPreamble(head, headerWidth);
        Row top = Objects.equals(options.header(), false) ? rows.getFirst() : belowTitle(rows);
        int column = wanted == null ? onlyColumn(top, options) : wanted.in(top, saidHeader);
        if (options.header() == null ? isHeader(top, rows, column) : saidHeader) {
            return new TableLayout(top, true, top.line() + 1, column);
        }
        return new TableLayout(top, false, rows.size() < head.size() ? top.line() : 1, column);
    }

    /** Whether the file holds anything but the column's cells. */
    boolean holdsMore() {
        return firstLine > 1 || top.cells().size() > 1;
    }

    /** One with nothing in this column would pass for a row with an empty cell, and shift every index. */
    private void refuseSecondHeader(List<Row> head) throws LineException {
        int at = head.indexOf(top);
        if (at + 2 >= head.size()) {
            return;
        }
        Row next = head.get(at + 1);
        Row following = head.get(at + 2);
        boolean units = IntStream.range(0, next.width())
                .anyMatch(other -> isName(next.cell(other)) && NumberParser.isNumber(following.cell(other)));
        // Under several levels of names, pandas gives its index's name a row of its own.
        boolean indexName = at > 0
                && head.get(at - 1).width() == top.width()
                && next.width() < top.width()
                && IntStream.range(0, next.width())
                        .allMatch(index -> top.cell(index).isEmpty());
        if (next.cell(column).isEmpty() && !next.hasNumber() && (units || indexName)) {
            throw next.refusal("could be more of the header: remove it, or give --header if it is data");
        }
    }

    private static TableLayout named(List<Row> head, Column wanted) throws LineException {
        // A title may be the column's name too.
        Row header = head.stream()
                .filter(wanted::isNamedIn)
                .min(Comparator.comparing(row -> row.width() == 1))
                .orElse(belowTitle(withoutPreamble(head, 2)));
        int column = wanted.in(header, true);
        for (Row above : head) {
            if (above.line() + 1 == header.line()
                    && above.width() >= header.width()
                    && NumberParser.isNumber(above.cell(column))) {
                throw above.refusal("looks like data, but the header is below it");
            }
        }
        return new TableLayout(header, true, header.line() + 1, column);
    }

    /** A comment may hold separators. One of {@code headerWidth} cells or more is kept. */
    private static List<Row> withoutPreamble(List<Row> head, int headerWidth) {
        List<Row> rows = head.stream()
                .dropWhile(row -> row.width() < headerWidth
                        && (row.width() == 1
                                ? PREAMBLE.matcher(row.cell(0)).matches()
                                : row.cell(0).startsWith("# ")))
                .toList();
        return rows.isEmpty() ? head : rows;
    }

    /** A title has no number in it, and is narrower than the header, or is one cell with an empty row below it. */
    private static Row belowTitle(List<Row> rows) {
        List<Row> words = rows.stream().takeWhile(row -> !row.hasNumber()).toList();
        Row top = rows.getFirst();
        for (int at = 1; at < words.size(); at++) {
            Row row = words.get(at);
            boolean setApart = row.line() > words.get(at - 1).line() + 1;
            if (row.width() > top.width() || (row.width() == 1 && top.width() == 1 && setApart)) {
                top = row;
            }
        }
        return top;
    }

    private static int onlyColumn(Row top, TextOptions options) throws LineException {
        if (top.width() > 1) {
            throw top.refusal("has " + top.width() + " columns: " + options.columnAdvice() + top.commaAdvice());
        }
        return 0;
    }

    private static boolean isHeader(Row top, List<Row> rows, int column) throws LineException {
        List<Row> below = rows.subList(rows.indexOf(top) + 1, rows.size());
        String cell = top.cell(column);
        if (isName(cell) && (!below.isEmpty() || top.width() > 1)) {
            return true;
        }
        if (LETTER.matcher(cell).lookingAt() && !NumberParser.isNumber(cell)) {
            throw new LineException(top.line(), cell, "is not a number (if it is a header, give --header)");
        }
        boolean namesAnother = !below.isEmpty()
                && IntStream.range(0, top.width())
                        .anyMatch(other -> isName(top.cell(other))
                                && NumberParser.isNumber(below.getFirst().cell(other)));
        // pandas leaves its index without a name, and calls a lone column 0.
        boolean emptyCorner = top.width() > 1
                && top.cell(0).isEmpty()
                && !below.isEmpty()
                && below.stream().noneMatch(row -> row.cell(0).isEmpty());
        if (namesAnother || emptyCorner || !top.equals(rows.getFirst())) {
            throw top.refusal("could be a header or data: give --header or --no-header");
        }
        return false;
    }

    private static boolean isName(String cell) {
        return LETTER.matcher(cell).find()
                && !NumberParser.isNumber(cell)
                && !SPOILT_NUMBER.matcher(cell).find();
    }
}

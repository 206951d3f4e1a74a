package io.warmsort.cli.files;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the cells of a column show of its decimal mark. */
final class MarkEvidence {
    private static final Pattern COULD_BE_THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern UNIT = Pattern.compile("[\\p{Sc}%\\h]");
    private static final Pattern GROUPED =
            Pattern.compile("[-+]?[1-9]\\d{0,2}([.,])\\d{3}(?:\\1\\d{3}|(?!\\1)[.,]\\d++)++");
    private static final Pattern SMALL_WHOLE = Pattern.compile("[-+]?[1-9]\\d{0,2}");

    private record Cell(long line, String text) {}

    private final Set<DecimalMark> proven = EnumSet.noneOf(DecimalMark.class);
    private @Nullable Cell firstWithThousands;
    private boolean endingInZero;
    private boolean smallWhole;

    void add(long line, String cell) {
        for (DecimalMark mark : DecimalMark.values()) {
            if (!proven.contains(mark) && proves(cell, mark)) {
                proven.add(mark);
            }
        }
        if (!proven.isEmpty()) {
            return;
        }
        boolean marked = cell.indexOf('.') >= 0 || cell.indexOf(',') >= 0;
        if (marked && !endingInZero && COULD_BE_THOUSANDS.matcher(cell).matches()) {
            firstWithThousands = firstWithThousands == null ? new Cell(line, cell) : firstWithThousands;
            endingInZero = cell.endsWith("0");
        }
        smallWhole = smallWhole || (!marked && SMALL_WHOLE.matcher(cell).matches());
    }

    /** As 1.200 beside 950 does: what pads fractions with zeros would have written 950.000. */
    boolean suggestsThousands() {
        return proven.isEmpty() && endingInZero && smallWhole;
    }

    /** The mark that goes with the separator, unless the cells prove the other one and only that. */
    DecimalMark mark(TableLayout layout, List<Row> head) throws LineException {
        DecimalMark usual = layout.top().separator() == ';' ? DecimalMark.COMMA : DecimalMark.POINT;
        if (proven.isEmpty()
                && firstWithThousands != null
                && (suggestsThousands() || anyCellShows(usual.other(), head))) {
            throw new LineException(
                    firstWithThousands.line(),
                    firstWithThousands.text(),
                    "could be thousands or a fraction: give --decimal point or comma, or remove the separator");
        }
        refuseNumberedRows(
                head.stream().filter(row -> row.line() >= layout.firstLine()).toList());
        return proven.equals(Set.of(usual.other())) ? usual.other() : usual;
    }

    /** R leaves its row numbers out of the header, so a lone column of whole numbers looks like one of fractions. */
    private static void refuseNumberedRows(List<Row> rows) throws LineException {
        if (rows.size() > 1
                && IntStream.range(0, rows.size())
                        .allMatch(at -> rows.get(at).width() == 1
                                && rows.get(at).cell(0).startsWith((at + 1) + ","))) {
            throw rows.getFirst()
                    .refusal(
                            "could be a fraction, or a row number and a value: give --decimal comma, or name both columns");
        }
    }

    private static boolean anyCellShows(DecimalMark mark, List<Row> rows) {
        return rows.stream()
                .flatMap(row -> row.cells().stream())
                .map(cell -> UNIT.matcher(cell).replaceAll(""))
                .anyMatch(amount -> proves(amount, mark) || isGroupedBy(mark.other(), amount));
    }

    private static boolean isGroupedBy(DecimalMark separator, String amount) {
        var grouped = GROUPED.matcher(amount);
        return grouped.matches() && amount.charAt(grouped.start(1)) == separator.character();
    }

    private static boolean proves(String cell, DecimalMark mark) {
        return cell.indexOf(mark.character()) >= 0
                && NumberParser.isNumber(cell)
                && !COULD_BE_THOUSANDS.matcher(cell).matches();
    }
}

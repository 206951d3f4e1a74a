package io.warmsort.cli.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.warmsort.client.DType;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of a table. It copies each cell to the line on which its row starts, and so leaves a plain list of
 * numbers whose line numbers are the table's.
 */
final class TableReader {
    private static final Pattern COULD_BE_THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2}[.,]\\d{3}");

    private final TableLayout layout;
    private final boolean blankLineIsCell;
    private final List<String> blocks = new ArrayList<>();
    private final StringBuilder block = new StringBuilder();
    private final Set<DecimalMark> provenMarks = EnumSet.noneOf(DecimalMark.class);
    private long linesWritten;
    private @Nullable Row firstWithThousands;

    private TableReader(TableLayout layout, boolean namedAsTable) {
        this.layout = layout;
        // That is how a spreadsheet saves an empty cell of a lone column.
        blankLineIsCell = layout.top().cells().size() == 1 && (namedAsTable || layout.hasHeader());
    }

    static ArrayFile read(Supplier<Reader> text, boolean namedAsTable, @Nullable DType dtype, TextOptions options)
            throws IOException {
        Rows rows = Rows.split(text, options);
        try {
            if (rows.head().isEmpty() && rows.all().allMatch(Row::isEmpty)) {
                if (options.column() != null) {
                    throw new IOException("it is empty, and so has no column " + Excerpt.of(options.column()));
                }
                return NumberReader.read(List.of(), dtype, DecimalMark.POINT);
            }
            var layout = TableLayout.of(rows.head(), options);
            var reader = new TableReader(layout, namedAsTable);
            reader.copyColumn(rows.all().iterator());
            DecimalMark mark = options.decimal() != null ? options.decimal() : reader.decimalMark(rows.head());
            ArrayFile column = NumberReader.read(reader.blocks, dtype, mark);
            return layout.holdsMore() ? column.asPartOfTable() : column;
        } catch (CsvParseException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            throw new IOException("it is not a valid table: " + Excerpt.of(String.valueOf(cause.getMessage())), e);
        }
    }

    /** Empty rows count as empty cells only once a row follows them. */
    private void copyColumn(Iterator<Row> rows) throws LineException {
        long emptyCells = 0;
        Row first = null;
        Row last = null;
        while (rows.hasNext()) {
            Row row = rows.next();
            if (row.line() < layout.firstLine()) {
                continue;
            }
            if (row.isEmpty()) {
                emptyCells += row.cells().size() > 1 || blankLineIsCell ? 1 : 0;
                continue;
            }
            first = first == null ? row : first;
            last = row;
            requireAligned(row, first);
            for (; emptyCells > 0; emptyCells--) {
                writeLine("nan");
            }
            copyCell(row);
        }
        blocks.add(block.toString());
        if (last != null && Totals.areIn(last, blocks)) {
            throw last.refusal("looks like a row of totals, not data: remove it");
        }
    }

    /** Either the header or the rows may end with a spare separator. Any other difference may have moved the cells. */
    private void requireAligned(Row row, Row first) throws LineException {
        Row top = layout.top();
        int cells = row.cells().size();
        boolean spareSeparator = cells == first.cells().size()
                && cells >= top.width()
                && row.width() <= top.cells().size();
        if (cells != top.cells().size() && !spareSeparator) {
            throw row.refusal("has " + cells + (cells == 1 ? " cell" : " cells") + ", but line " + top.line() + " has "
                    + top.cells().size() + (top.cells().size() == 1 ? row.commaAdvice() : ""));
        }
    }

    private void copyCell(Row row) {
        while (linesWritten < row.line() - 1) {
            writeLine("");
        }
        String cell = row.cell(layout.column());
        for (DecimalMark mark : DecimalMark.values()) {
            if (!provenMarks.contains(mark) && proves(cell, mark)) {
                provenMarks.add(mark);
            }
        }
        if (firstWithThousands == null
                && provenMarks.isEmpty()
                && COULD_BE_THOUSANDS.matcher(cell).matches()) {
            firstWithThousands = row;
        }
        writeLine(cell.isEmpty() ? "nan" : cell.replace('\n', ' ').replace('\r', ' '));
    }

    private void writeLine(String line) {
        if (block.length() >= NumberReader.BLOCK_SIZE) {
            blocks.add(block.toString());
            block.setLength(0);
        }
        block.append(line).append('\n');
        linesWritten++;
    }

    private static boolean proves(String cell, DecimalMark mark) {
        return cell.indexOf(mark.character()) >= 0
                && NumberParser.isNumber(cell)
                && !COULD_BE_THOUSANDS.matcher(cell).matches();
    }

    /** The mark that goes with the separator, unless the cells prove the other one and only that. */
    private DecimalMark decimalMark(List<Row> head) throws LineException {
        DecimalMark usual = layout.top().separator() == ';' ? DecimalMark.COMMA : DecimalMark.POINT;
        if (provenMarks.isEmpty()
                && firstWithThousands != null
                && head.stream().flatMap(row -> row.cells().stream()).anyMatch(cell -> proves(cell, usual.other()))) {
            throw new LineException(
                    firstWithThousands.line(),
                    firstWithThousands.cell(layout.column()),
                    "could be thousands or a fraction: give --decimal point or comma, or remove the separator");
        }
        return provenMarks.equals(Set.of(usual.other())) ? usual.other() : usual;
    }
}

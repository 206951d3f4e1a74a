package io.warmsort.cli.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import io.warmsort.client.DType;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of a table. It copies each cell to the line on which its row starts, and so leaves a plain list of
 * numbers whose line numbers are the table's.
 */
final class TableReader {
    /** Unlike a spreadsheet's errors, such as #N/A and #REF!. */
    private static final Pattern COMMENT = Pattern.compile("#(?!N/A)[^!?]*+");

    private final TableLayout layout;
    private final boolean startsWithNumbers;
    private final boolean blankLineIsCell;
    private final List<String> blocks = new ArrayList<>();
    private final StringBuilder block = new StringBuilder();
    private final MarkEvidence evidence = new MarkEvidence();
    private long linesWritten;

    private TableReader(TableLayout layout, List<Row> head, boolean namedAsTable) {
        this.layout = layout;
        startsWithNumbers = NumberParser.isNumber(head.getLast().cell(0));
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
            var reader = new TableReader(layout, rows.head(), namedAsTable);
            reader.copyColumn(rows.all().iterator());
            DecimalMark mark =
                    options.decimal() != null ? options.decimal() : reader.evidence.mark(layout, rows.head());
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
        var totals = new Totals(layout.column());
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
            totals.add(row);
            requireAligned(row, first);
            requireData(row);
            for (; emptyCells > 0; emptyCells--) {
                writeLine("nan");
            }
            copyCell(row);
        }
        blocks.add(block.toString());
        totals.refuse(blocks);
    }

    /** Either the header or the rows may end with a spare separator. Any other difference may have moved the cells. */
    private void requireAligned(Row row, Row first) throws LineException {
        Row top = layout.top();
        int cells = row.cells().size();
        boolean spareSeparator = cells == first.cells().size() && row.fitsUnder(top);
        if (cells != top.cells().size() && !spareSeparator) {
            throw row.refusal("has " + cells + (cells == 1 ? " cell" : " cells") + ", but line " + top.line() + " has "
                    + top.cells().size() + (top.cells().size() == 1 ? row.commaAdvice() : ""));
        }
    }

    private void requireData(Row row) throws LineException {
        if (startsWithNumbers
                && row.cell(0).startsWith("#")
                && COMMENT.matcher(row.cell(0)).matches()) {
            throw row.refusal("looks like a comment: remove it");
        }
        if (row.swallowsRows()) {
            throw row.refusal("looks like several rows inside one pair of quotes: remove the quotes");
        }
    }

    private void copyCell(Row row) {
        while (linesWritten < row.line() - 1) {
            writeLine("");
        }
        String cell = row.cell(layout.column());
        evidence.add(row.line(), cell);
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
}

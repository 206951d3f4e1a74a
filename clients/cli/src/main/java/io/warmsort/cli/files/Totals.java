package io.warmsort.cli.files;

import com.google.common.collect.EvictingQueue;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Queue;
import java.util.regex.Pattern;

/** Tells a spreadsheet's row of totals from data. */
final class Totals {
    private static final Pattern BARE_LABEL =
            Pattern.compile("(?i)(?:grand )?(?:totals?|sum|summe|gesamt)(?: result)?:?");
    private static final Pattern IN_A_LABEL =
            Pattern.compile("(?i)\\b(?:(?:sub)?totals?|sum|summe|gesamt\\w*)\\b|^all$");

    /** Means and footnotes may follow the totals. */
    private static final int LAST_ROWS = 10;

    /** Fewer often add up to the next by chance, as 1, 2 and 3 do. */
    private static final int LEAST_ADDENDS = 3;

    /** The cells may have been rounded for show. */
    private static final double TOLERANCE = 0.015;

    private final Queue<Row> lastRows = EvictingQueue.create(LAST_ROWS);
    private final int column;

    Totals(int column) {
        this.column = column;
    }

    void add(Row row) {
        lastRows.add(row);
    }

    /**
     * A longer label may be a name, such as Total Recall, and so may any that has numbers below it. Such a row must also
     * hold the sum of those above.
     *
     * @param blocks the column's cells, one a line
     */
    void refuse(List<String> blocks) throws LineException {
        int cellsBelow = 0;
        for (Row row : List.copyOf(lastRows).reversed()) {
            String label = row.firstWords();
            String cell = row.cell(column);
            if ((cellsBelow == 0 && BARE_LABEL.matcher(label).matches())
                    || (IN_A_LABEL.matcher(label).find() && isSumAbove(row, blocks))) {
                throw row.refusal("looks like a row of totals, not data: remove it");
            }
            cellsBelow += cell.isEmpty() ? 0 : 1;
        }
    }

    private boolean isSumAbove(Row row, List<String> blocks) {
        DoubleSummaryStatistics above = blocks.stream()
                .flatMap(String::lines)
                .limit(row.line() - 1)
                .mapToDouble(Totals::amount)
                .filter(amount -> amount != 0)
                .summaryStatistics();
        return above.getCount() >= LEAST_ADDENDS
                && Math.abs(amount(row.cell(column)) - above.getSum()) < TOLERANCE * Math.abs(above.getSum());
    }

    private static double amount(String cell) {
        boolean finite = NumberParser.isNumber(cell) && cell.charAt(cell.length() - 1) <= '9';
        return finite ? Double.parseDouble(cell.replace(',', '.')) : 0;
    }
}

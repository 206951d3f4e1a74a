package io.warmsort.cli.files;

import java.util.List;
import java.util.regex.Pattern;

/** Tells a spreadsheet's last row of totals from data. */
final class Totals {
    private static final Pattern BARE_LABEL =
            Pattern.compile("(?i)(?:grand )?(?:totals?|sum|summe|gesamt)(?: result)?:?");
    private static final Pattern IN_A_LABEL = Pattern.compile("(?i)\\b(?:(?:sub)?totals?|sum|summe|gesamt\\w*)\\b");

    /** Fewer often add up to the next by chance, as 1, 2 and 3 do. */
    private static final int LEAST_ADDENDS = 3;

    /** The cells may have been rounded for show. */
    private static final double TOLERANCE = 0.015;

    private Totals() {}

    /**
     * A longer label may be a name, such as Total Recall. So its row must also hold the sum of the others.
     *
     * @param blocks the column's cells, one a line
     */
    static boolean areIn(Row last, List<String> blocks) {
        String label = last.firstWords();
        return BARE_LABEL.matcher(label).matches() || (IN_A_LABEL.matcher(label).find() && endsWithItsSum(blocks));
    }

    private static boolean endsWithItsSum(List<String> blocks) {
        double sum = 0;
        double last = 0;
        long addends = 0;
        for (String block : blocks) {
            for (var lines = new Lines(block); lines.next(); ) {
                sum += last;
                addends += last == 0 ? 0 : 1;
                String cell = lines.line();
                boolean finite = NumberParser.isNumber(cell) && cell.charAt(cell.length() - 1) <= '9';
                last = finite ? Double.parseDouble(cell.replace(',', '.')) : 0;
            }
        }
        return addends >= LEAST_ADDENDS && Math.abs(last - sum) < TOLERANCE * Math.abs(sum);
    }
}

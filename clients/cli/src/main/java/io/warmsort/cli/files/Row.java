package io.warmsort.cli.files;

import java.util.List;

/** One record of a table, and the line on which it starts. */
record Row(long line, List<String> cells, char separator) {
    /** Empty beyond the row's end. */
    String cell(int column) {
        return column < cells.size() ? cells.get(column) : "";
    }

    /** Up to the last cell that holds something. */
    int width() {
        int width = cells.size();
        while (width > 0 && cells.get(width - 1).isEmpty()) {
            width--;
        }
        return width;
    }

    boolean isEmpty() {
        return width() == 0;
    }

    /** The first cell that holds something. */
    String firstWords() {
        return cells.stream().filter(cell -> !cell.isEmpty()).findFirst().orElse("");
    }

    /** Either may end with spare separators. */
    boolean fitsUnder(Row header) {
        return cells.size() >= header.width() && width() <= header.cells.size();
    }

    boolean hasNumber() {
        return cells.stream().anyMatch(NumberParser::isNumber);
    }

    /** Many programs write tabs between cells, and leave the quotes in a cell as they are. */
    boolean swallowsRows() {
        if (separator != '\t' || !holdsTab()) {
            return false;
        }
        List<String> lines = text().lines().toList();
        return lines.size() > 1 && lines.stream().allMatch(line -> line.split("\t", -1).length == cells.size());
    }

    /** A loop, as every row of a long table comes here. */
    private boolean holdsTab() {
        for (String cell : cells) {
            if (cell.indexOf('\t') >= 0) {
                return true;
            }
        }
        return false;
    }

    /** Whether it would be one number if its comma were a decimal mark. */
    boolean couldBeOneNumber() {
        return separator == ',' && width() == 2 && NumberParser.isNumber(cell(0) + "," + cell(1));
    }

    String commaAdvice() {
        return couldBeOneNumber()
                ? " (if it is one number, give --decimal comma or remove the thousands separator)"
                : "";
    }

    LineException refusal(String complaint) {
        return new LineException(line, text(), complaint);
    }

    private String text() {
        return String.join(String.valueOf(separator), cells);
    }
}

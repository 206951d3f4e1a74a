package io.warmsort.cli.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecordHandler;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.FieldModifiers;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A table's text, and the separator that splits it into cells.
 *
 * @param head its first rows that hold something
 */
record Rows(Supplier<Reader> text, char separator, List<Row> head) {
    private static final int HEAD_ROWS = 100;

    /** Commas come last, as the cells of other tables often hold them. */
    static Rows split(Supplier<Reader> text, TextOptions options) {
        boolean commas = options.decimal() != DecimalMark.COMMA
                || (options.column() != null
                        && head(text, ',').stream().anyMatch(row -> row.cells().size() > 1 && !row.couldBeOneNumber()));
        List<Rows> ways = (commas ? Stream.of('\t', ';', ',') : Stream.of('\t', ';'))
                .map(separator -> new Rows(text, separator, head(text, separator)))
                .toList();
        Column wanted = options.wanted();
        Predicate<Row> header = row -> wanted != null && wanted.isNamedIn(row);
        Predicate<Row> split = row -> row.cells().size() > 1;
        long most = ways.stream().mapToLong(way -> way.count(split)).max().orElseThrow();
        // A cell may hold the name between other separators.
        Stream<Rows> named = ways.stream()
                .filter(way -> way.count(header.and(split)) > 0)
                .sorted(Comparator.comparingLong(way -> -way.rowsLike(header.and(split))));
        Stream<Rows> others = Stream.<Predicate<Rows>>of(
                        way -> way.count(header) > 0, way -> 2 * way.count(split) > most)
                .flatMap(fits -> ways.stream().filter(fits));
        return Stream.concat(named, others).findFirst().orElse(ways.getLast());
    }

    /** From the header on, by how many the rows that are as long as it outnumber the others. */
    private long rowsLike(Predicate<Row> header) {
        List<Row> table = head.stream().dropWhile(header.negate()).toList();
        return table.stream()
                .mapToLong(row -> row.fitsUnder(table.getFirst()) ? 1 : -1)
                .sum();
    }

    private long count(Predicate<Row> which) {
        return head.stream().filter(which).count();
    }

    private static List<Row> head(Supplier<Reader> text, char separator) {
        List<Row> head = new ArrayList<>();
        try {
            all(text, separator).filter(row -> !row.isEmpty()).limit(HEAD_ROWS).forEach(head::add);
        } catch (CsvParseException _) {
            // Quotes make no sense with the wrong separator. With the right one, reading the whole table reports this.
        }
        return head;
    }

    /** @throws CsvParseException as it is consumed */
    Stream<Row> all() {
        return all(text, separator);
    }

    private static Stream<Row> all(Supplier<Reader> text, char separator) {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .skipEmptyLines(false)
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .build(CsvRecordHandler.of(cells -> cells.fieldModifier(FieldModifiers.STRIP)), text.get())
                .stream()
                .map(record -> new Row(record.getStartingLineNumber(), record.getFields(), separator));
    }
}

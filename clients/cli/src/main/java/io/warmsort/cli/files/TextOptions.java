package io.warmsort.cli.files;

import org.jspecify.annotations.Nullable;

/**
 * What the user said about a text or a table. The file must settle what is null.
 *
 * @param column a name in the header, or a position from 1
 * @param columnAdvice what to tell a user whose table has several columns
 */
public record TextOptions(
        @Nullable String column,
        @Nullable Boolean header,
        @Nullable DecimalMark decimal,
        String columnAdvice) {
    static final TextOptions NONE = new TextOptions(null, null, null, "write one number a line");

    @Nullable
    Column wanted() {
        return column == null ? null : Column.of(column);
    }

    boolean saysAnything() {
        return column != null || header != null || decimal != null;
    }
}

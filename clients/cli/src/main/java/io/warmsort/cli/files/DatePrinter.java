package io.warmsort.cli.files;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.function.ObjLongConsumer;

/** Spells datetime64 values in ISO 8601, to the precision of their unit. */
final class DatePrinter {
    private static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);
    private static final String DAY = "uuuu-MM-dd";
    private static final String SECOND = DAY + "'T'HH:mm:ss";

    private DatePrinter() {}

    /** A tick is a unit with an optional multiple, such as {@code 15m}. Those below a nanosecond print as counts. */
    static ObjLongConsumer<StringBuilder> of(String tick) {
        String unit = tick.replaceFirst("^\\d{1,18}", "");
        long multiple = unit.equals(tick) ? 1 : Long.parseLong(tick, 0, tick.length() - unit.length(), 10);
        return switch (unit) {
            case "Y" -> of(multiple, ChronoUnit.YEARS, "uuuu");
            case "M" -> of(multiple, ChronoUnit.MONTHS, "uuuu-MM");
            case "W" -> of(multiple, ChronoUnit.WEEKS, DAY);
            case "D" -> of(multiple, ChronoUnit.DAYS, DAY);
            case "h" -> of(multiple, ChronoUnit.HOURS, DAY + "'T'HH");
            case "m" -> of(multiple, ChronoUnit.MINUTES, DAY + "'T'HH:mm");
            case "s" -> of(multiple, ChronoUnit.SECONDS, SECOND);
            case "ms" -> of(multiple, ChronoUnit.MILLIS, SECOND + ".SSS");
            case "us" -> of(multiple, ChronoUnit.MICROS, SECOND + ".SSSSSS");
            case "ns" -> of(multiple, ChronoUnit.NANOS, SECOND + ".SSSSSSSSS");
            default -> StringBuilder::append;
        };
    }

    private static ObjLongConsumer<StringBuilder> of(long multiple, ChronoUnit unit, String pattern) {
        DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
        return (text, ticks) -> format.formatTo(EPOCH.plus(Math.multiplyExact(ticks, multiple), unit), text);
    }
}

package io.warmsort.daemon.job;

/** The offsets that cut an array into consecutive parts. */
public final class Offsets {
    private Offsets() {}

    /** Checks what can be known before the numbers have arrived. */
    static void requireShape(Input offsets, String parts, int mostParts) {
        if (offsets.type() != DType.I64 || offsets.shape().size() != 1 || offsets.count() == 0) {
            throw offsets.misshapen("i64 of shape [" + parts + " + 1]");
        }
        if (offsets.count() - 1 > mostParts) {
            throw JobException.invalid(
                    offsets.field(),
                    "%s has %d %s, but may have %d".formatted(offsets.field(), offsets.count() - 1, parts, mostParts));
        }
    }

    /** Checks that they run from 0 to the number of items. */
    static void requireSpan(String field, long[] offsets, long total, String items) {
        int last = offsets.length - 1;
        if (offsets[0] != 0) {
            throw wrong(field, offsets, 0, "must be 0");
        }
        for (int i = 1; i <= last; i++) {
            if (offsets[i] > total) {
                throw wrong(field, offsets, i, "there are only " + total + " " + items);
            }
            if (offsets[i] < offsets[i - 1]) {
                throw wrong(field, offsets, i, "must not be less than the one before, " + offsets[i - 1]);
            }
        }
        if (offsets[last] != total) {
            throw wrong(field, offsets, last, "the last must be the number of " + items + ", " + total);
        }
    }

    private static JobException wrong(String field, long[] offsets, int index, String complaint) {
        String element = field + "[" + index + "]";
        return JobException.invalid(element, "%s is %d, but %s".formatted(element, offsets[index], complaint));
    }
}

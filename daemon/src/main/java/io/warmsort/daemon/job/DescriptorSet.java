package io.warmsort.daemon.job;

/**
 * Descriptors that lie row after row in some storage. Equal sets are the same rows, whichever side of a pair they
 * are on.
 *
 * @param name what an error calls the set, such as {@code train} or {@code set 7}
 */
public record DescriptorSet(String name, long byteOffset, long rows) {
    /** Engines number rows with an {@code int}, padding included. */
    public static final long MOST_ROWS = 2_000_000_000L;

    public DescriptorSet {
        if (rows > MOST_ROWS) {
            throw JobException.invalid(name, "%s has %d rows, but a set may have %d".formatted(name, rows, MOST_ROWS));
        }
    }
}

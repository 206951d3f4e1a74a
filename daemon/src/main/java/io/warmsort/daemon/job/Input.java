package io.warmsort.daemon.job;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * An array that a job reads.
 *
 * @param field the request's field that holds it
 */
public record Input(String field, DType type, List<Long> shape, Source source) {
    private static final int MOST_AXES = 32;

    /** Far above any memory, and low enough that sums of sizes cannot overflow. */
    private static final long MOST_ELEMENTS = 1L << 52;

    /** Where the bytes are. */
    public sealed interface Source {}

    public record Inline(MemorySegment bytes) implements Source {}

    public record Streamed() implements Source {}

    public record InBuffer(Slice slice) implements Source {}

    public Input {
        if (shape.isEmpty() || shape.size() > MOST_AXES) {
            throw JobException.invalid(
                    field + ".shape",
                    "%s.shape has %d axes, but must have 1 to %d".formatted(field, shape.size(), MOST_AXES));
        }
        shape = List.copyOf(shape);
        long bytes = count(field, shape) * type.bytes();
        if (source instanceof Inline(var data) && data.byteSize() != bytes) {
            throw JobException.invalid(
                    field + ".shape",
                    "%s.shape is %s, which is %d bytes of %s, but the data has %d bytes"
                            .formatted(field, shape, bytes, type, data.byteSize()));
        }
    }

    public long count() {
        return count(field, shape);
    }

    public long bytes() {
        return count() * type.bytes();
    }

    JobException misshapen(String wanted) {
        return JobException.invalid(
                field, "%s is %s of shape %s, but must be %s".formatted(field, type, shape, wanted));
    }

    /** Empty axes do not excuse the others, so that no product of some of them can overflow. */
    private static long count(String field, List<Long> shape) {
        long count = 1;
        for (long length : shape) {
            if (Long.compareUnsigned(length, MOST_ELEMENTS / count) > 0) {
                throw JobException.invalid(
                        field + ".shape",
                        "%s.shape is %s, which is more than 2^52 elements"
                                .formatted(
                                        field,
                                        shape.stream()
                                                .map(Long::toUnsignedString)
                                                .toList()));
            }
            count *= Math.max(length, 1);
        }
        return shape.contains(0L) ? 0 : count;
    }
}

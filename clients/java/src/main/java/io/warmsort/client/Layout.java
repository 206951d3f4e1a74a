package io.warmsort.client;

import java.util.Arrays;
import java.util.List;

/** The element type and row-major shape of an array, wherever it lies. */
record Layout(DType dtype, List<Long> shape) {
    Layout {
        if (shape.isEmpty()) {
            throw new IllegalArgumentException("a shape needs at least one extent");
        }
        long bytes = dtype.bytes();
        for (long extent : shape) {
            if (extent < 0 || (extent > 0 && bytes > Long.MAX_VALUE / extent)) {
                throw new IllegalArgumentException("no array can have the shape " + shape);
            }
            bytes *= extent;
        }
    }

    static Layout of(DType dtype, long... shape) {
        return new Layout(dtype, Arrays.stream(shape).boxed().toList());
    }

    /** The layout of {@code bytes} bytes of data: of the given shape, or flat if that is empty. */
    static Layout covering(long bytes, DType dtype, long... shape) {
        Layout layout = shape.length == 0 ? of(dtype, bytes / dtype.bytes()) : of(dtype, shape);
        if (layout.byteSize() != bytes) {
            throw new IllegalArgumentException(
                    layout + " takes " + layout.byteSize() + " bytes, but there are " + bytes);
        }
        return layout;
    }

    long[] extents() {
        return shape.stream().mapToLong(Long::longValue).toArray();
    }

    long length() {
        long length = 1;
        for (long extent : shape) {
            length *= extent;
        }
        return length;
    }

    long byteSize() {
        return length() * dtype.bytes();
    }

    /** The layout of the indices {@code from} up to {@code to} of the first axis. */
    Layout rows(long from, long to) {
        if (from < 0 || from > to || to > shape.get(0)) {
            throw new IndexOutOfBoundsException("rows " + from + " to " + to + " are not within " + this);
        }
        long[] extents = extents();
        extents[0] = to - from;
        return of(dtype, extents);
    }

    /** Where an index of the first axis starts, in bytes. */
    long offsetOf(long row) {
        return rows(0, row).byteSize();
    }

    void requireSame(Layout other, String name) {
        if (!equals(other)) {
            throw new IllegalArgumentException(name + " is " + other + ", but must be " + this);
        }
    }

    @Override
    public String toString() {
        return dtype + shape.toString();
    }
}

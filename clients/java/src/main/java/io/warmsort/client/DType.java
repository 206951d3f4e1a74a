package io.warmsort.client;

import java.util.Locale;

/** The type of an array's elements. In buffers they are little-endian. */
public enum DType {
    I8(1),
    I16(2),
    I32(4),
    I64(8),
    U8(1),
    U16(2),
    U32(4),
    U64(8),
    F16(2),
    F32(4),
    F64(8),
    /** An i64 whose minimum means "not a time" and sorts as a NaN does. */
    TIME(8);

    private final int bytes;

    DType(int bytes) {
        this.bytes = bytes;
    }

    /** The size of one element. */
    public int bytes() {
        return bytes;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package io.warmsort.daemon.job;

import java.util.Locale;

/** The type of an array's elements, which are little-endian everywhere. */
public enum DType {
    I8(1, Kind.SIGNED),
    I16(2, Kind.SIGNED),
    I32(4, Kind.SIGNED),
    I64(8, Kind.SIGNED),
    U8(1, Kind.UNSIGNED),
    U16(2, Kind.UNSIGNED),
    U32(4, Kind.UNSIGNED),
    U64(8, Kind.UNSIGNED),
    F16(2, Kind.FLOAT),
    F32(4, Kind.FLOAT),
    F64(8, Kind.FLOAT),
    TIME(8, Kind.TIME);

    /** How the bits are read. */
    public enum Kind {
        SIGNED,
        UNSIGNED,
        FLOAT,
        /** Signed, and the minimum (NaT) behaves as a NaN. */
        TIME
    }

    private final int bytes;
    private final Kind kind;

    DType(int bytes, Kind kind) {
        this.bytes = bytes;
        this.kind = kind;
    }

    public int bytes() {
        return bytes;
    }

    public Kind kind() {
        return kind;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

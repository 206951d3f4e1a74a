package io.warmsort.protocol;

/** Sizes that keep every message under gRPC's default limit of 4 MiB. */
public final class Wire {
    /** The most bytes in one chunk of a streamed array. */
    public static final int CHUNK_BYTES = 1 << 20;

    /** The most array data that a unary call carries each way. */
    public static final int INLINE_BYTES = 3 << 20;

    private Wire() {}
}

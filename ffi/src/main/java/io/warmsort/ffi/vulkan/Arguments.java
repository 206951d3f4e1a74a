package io.warmsort.ffi.vulkan;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A kernel's push constants, added in the order of its declaration. */
public final class Arguments {
    /** What every device offers. */
    static final int MOST_BYTES = 128;

    final ByteBuffer bytes = ByteBuffer.allocate(MOST_BYTES).order(ByteOrder.LITTLE_ENDIAN);

    public Arguments address(long address) {
        bytes.position(Math.ceilDiv(bytes.position(), Long.BYTES) * Long.BYTES).putLong(address);
        return this;
    }

    /** Adds an {@code int} or a {@code uint}. */
    public Arguments word(long value) {
        bytes.putInt(value >>> Integer.SIZE == 0 ? (int) value : Math.toIntExact(value));
        return this;
    }

    public Arguments real(float value) {
        bytes.putFloat(value);
        return this;
    }

    public Arguments flag(boolean value) {
        return word(value ? 1 : 0);
    }
}

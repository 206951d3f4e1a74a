package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.job.DType;

/**
 * A bijection between keys and signed integers of the same width whose ascending order is the wanted order. Both are
 * held sign-extended in a long.
 */
final class KeyRanks {
    private final DType.Kind kind;
    private final boolean descending;
    private final long sign;
    private final long infinity;

    KeyRanks(DType type, boolean descending) {
        this.kind = type.kind();
        this.descending = descending;
        this.sign = -1L << (type.bytes() * Byte.SIZE - 1);
        this.infinity = switch (type) {
            case F16 -> 0x7c00L;
            case F32 -> 0x7f80_0000L;
            default -> 0x7ff0_0000_0000_0000L;
        };
    }

    long rank(long key) {
        return switch (kind) {
            case SIGNED -> directed(key);
            case UNSIGNED -> directed(key ^ sign);
            // Either way NaT, the minimum, becomes the maximum.
            case TIME -> descending ? ~key : key - 1;
            case FLOAT -> floatRank(key);
        };
    }

    long key(long rank) {
        return switch (kind) {
            case SIGNED -> directed(rank);
            case UNSIGNED -> directed(rank) ^ sign;
            case TIME -> descending ? ~rank : rank + 1;
            case FLOAT -> floatKey(rank);
        };
    }

    /** From the lowest rank up: the numbers, the NaNs whose sign is clear, and those whose sign is set. */
    private long floatRank(long key) {
        long magnitude = key & ~sign;
        if (magnitude > infinity) {
            return key < 0 ? magnitude : magnitude - nansPerSign();
        }
        return directed(mirrorNegative(key)) - nansPerSign();
    }

    private long floatKey(long rank) {
        if (rank > infinity) {
            return rank | sign;
        }
        long unshifted = rank + nansPerSign();
        return unshifted > infinity ? unshifted : mirrorNegative(directed(unshifted));
    }

    private long nansPerSign() {
        return ~sign - infinity;
    }

    /** Turns sign and magnitude into an order in which -0.0 is -1, and back. */
    private long mirrorNegative(long bits) {
        return bits ^ ((bits >> 63) & ~sign);
    }

    private long directed(long value) {
        return descending ? ~value : value;
    }
}

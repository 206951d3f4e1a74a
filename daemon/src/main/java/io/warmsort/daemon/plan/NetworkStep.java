package io.warmsort.daemon.plan;

/**
 * One step of a sorting network. The key at index i meets the one at {@code ((i - shift) ^ mask) + shift}, if both
 * exist, and the one that sorts first takes the lower index.
 *
 * @param span the length of the blocks within which keys meet, a power of two
 */
public record NetworkStep(Kind kind, int span) {
    public enum Kind {
        /** Mirrored halves of each block. */
        FLIP,
        /** Keys half a block apart. */
        DISPERSE,
        /** Neighbours, from index 0. */
        EVEN,
        /** Neighbours, from index 1. */
        ODD
    }

    public int mask() {
        return kind == Kind.FLIP ? span - 1 : span / 2;
    }

    public int shift() {
        return kind == Kind.ODD ? 1 : 0;
    }
}

package io.warmsort.daemon.engine.cl;

/** Hands out consecutive parts of a buffer. */
final class Space {
    private static final int ALIGNMENT = 256;

    private long used;

    /** Returns the part's offset. */
    long take(long entries, int entryBytes) {
        long offset = used;
        used += aligned(entries * entryBytes);
        return offset;
    }

    /** So many entries of any size end where a part may start. */
    static long aligned(long entries) {
        return Math.ceilDiv(entries, ALIGNMENT) * ALIGNMENT;
    }

    long used() {
        return used;
    }
}

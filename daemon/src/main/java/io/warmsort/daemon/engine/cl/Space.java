package io.warmsort.daemon.engine.cl;

/** Hands out consecutive parts of a buffer. */
final class Space {
    private static final int ALIGNMENT = 256;

    private long used;

    /** Returns the part's offset. */
    long take(long entries, int entryBytes) {
        long offset = used;
        used += Math.ceilDiv(entries * entryBytes, ALIGNMENT) * ALIGNMENT;
        return offset;
    }

    long used() {
        return used;
    }
}

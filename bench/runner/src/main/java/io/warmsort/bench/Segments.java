package io.warmsort.bench;

import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;

/** Passes over gigabytes of memory on all cores. */
public final class Segments {
    private static final long PIECE_BYTES = 32 << 20;

    private Segments() {}

    public static void clear(MemorySegment memory) {
        pieces(memory.byteSize()).forEach(from -> piece(memory, from).fill((byte) 0));
    }

    public static void copy(MemorySegment source, MemorySegment target) {
        pieces(source.byteSize()).forEach(from -> target.asSlice(from).copyFrom(piece(source, from)));
    }

    static boolean equal(MemorySegment a, MemorySegment b) {
        return pieces(a.byteSize()).allMatch(from -> piece(a, from).mismatch(piece(b, from)) < 0);
    }

    /** The offsets at which the pieces of so many bytes start. */
    static LongStream pieces(long bytes) {
        return LongStream.range(0, Math.ceilDiv(bytes, PIECE_BYTES)).parallel().map(piece -> piece * PIECE_BYTES);
    }

    static MemorySegment piece(MemorySegment memory, long from) {
        return memory.asSlice(from, Math.min(PIECE_BYTES, memory.byteSize() - from));
    }
}

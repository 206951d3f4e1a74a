package io.warmsort.daemon.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Storage in this process, off the heap. */
public final class HostStorage implements Storage {
    private static final int CACHE_LINE = 64;

    private final Arena arena = Arena.ofShared();
    private final MemorySegment segment;

    public HostStorage(long bytes) {
        segment = arena.allocate(bytes, CACHE_LINE);
    }

    /** The bytes of storage that is known to be on the host. */
    public static MemorySegment segment(Storage storage) {
        return ((HostStorage) storage).segment;
    }

    @Override
    public long bytes() {
        return segment.byteSize();
    }

    @Override
    public void write(long offset, MemorySegment source) {
        MemorySegment.copy(source, 0, segment, offset, source.byteSize());
    }

    @Override
    public void read(long offset, MemorySegment target) {
        MemorySegment.copy(segment, offset, target, 0, target.byteSize());
    }

    @Override
    public void copyTo(long offset, Storage target, long targetOffset, long bytes) {
        target.write(targetOffset, segment.asSlice(offset, bytes));
    }

    @Override
    public void close() {
        arena.close();
    }
}

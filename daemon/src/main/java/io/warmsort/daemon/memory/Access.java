package io.warmsort.daemon.memory;

import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.function.Function;

/** Locks on buffers, always taken in the same order. */
public final class Access implements AutoCloseable {
    private final List<Lock> locks;

    private Access(List<Buffer> buffers, Function<ReadWriteLock, Lock> mode) {
        locks = buffers.stream()
                .sorted(Comparator.comparing(Buffer::id))
                .map(buffer -> mode.apply(buffer.lock()))
                .toList();
        locks.forEach(Lock::lock);
    }

    /** Holds off all copies. A sort's kernels read their keys twice, and would write astray if these changed. */
    public static Access exclusive(List<Buffer> buffers) {
        return new Access(buffers, ReadWriteLock::writeLock);
    }

    /** For copies, in either direction, which may run side by side. */
    static Access shared(List<Buffer> buffers) {
        return new Access(buffers, ReadWriteLock::readLock);
    }

    @Override
    public void close() {
        locks.forEach(Lock::unlock);
    }
}

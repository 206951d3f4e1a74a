package io.warmsort.ffi.opencl;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicBoolean;

/** A handle that is released once. The driver keeps the object until queued commands are done with it. */
public abstract class ClObject implements AutoCloseable {
    private final MemorySegment handle;
    private final ClFunction release;
    private final AtomicBoolean closed = new AtomicBoolean();

    ClObject(MemorySegment handle, ClFunction release) {
        this.handle = handle;
        this.release = release;
    }

    final MemorySegment handle() {
        if (closed.get()) {
            throw new IllegalStateException(getClass().getSimpleName() + " is closed");
        }
        return handle;
    }

    @Override
    public final void close() {
        if (closed.compareAndSet(false, true)) {
            release.call(handle);
        }
    }
}

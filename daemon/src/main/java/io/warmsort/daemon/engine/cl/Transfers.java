package io.warmsort.daemon.engine.cl;

import io.warmsort.ffi.opencl.ClBuffer;
import io.warmsort.ffi.opencl.ClContext;
import io.warmsort.ffi.opencl.ClPinnedMemory;
import io.warmsort.ffi.opencl.ClQueue;
import java.lang.foreign.MemorySegment;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;

/**
 * Moves bytes to and from a device, on a queue of its own, through a pool of pinned blocks. Thread-safe: threads fill
 * and drain their blocks side by side, and that copy takes longer than the DMA.
 */
final class Transfers {
    private static final int BLOCKS = 8;
    private static final long BLOCK_BYTES = 1 << 20;

    private interface Piece {
        void move(long at, MemorySegment block);
    }

    private final ClQueue queue;
    private final Queue<MemorySegment> idle = new ConcurrentLinkedQueue<>();
    private final Semaphore available = new Semaphore(BLOCKS, true);

    Transfers(Resources resources, ClContext context, ClQueue queue) {
        this.queue = queue;
        for (int i = 0; i < BLOCKS; i++) {
            idle.add(resources
                    .add(new ClPinnedMemory(context, queue, BLOCK_BYTES))
                    .segment());
        }
    }

    void place(ClBuffer buffer) {
        queue.place(buffer).awaitAndClose();
    }

    void write(ClBuffer target, long offset, MemorySegment source) {
        inPieces(source.byteSize(), (at, block) -> {
            block.copyFrom(source.asSlice(at, block.byteSize()));
            queue.write(target, offset + at, block).awaitAndClose();
        });
    }

    void read(ClBuffer source, long offset, MemorySegment target) {
        inPieces(target.byteSize(), (at, block) -> {
            queue.read(source, offset + at, block).awaitAndClose();
            target.asSlice(at).copyFrom(block);
        });
    }

    void copy(ClBuffer source, long offset, ClBuffer target, long targetOffset, long bytes) {
        if (bytes > 0) {
            queue.copy(source, offset, target, targetOffset, bytes).awaitAndClose();
        }
    }

    private void inPieces(long bytes, Piece piece) {
        for (long at = 0; at < bytes; at += BLOCK_BYTES) {
            // A holder waits only for the queue, which has a time limit.
            available.acquireUninterruptibly();
            MemorySegment block = idle.remove();
            try {
                piece.move(at, block.asSlice(0, Math.min(BLOCK_BYTES, bytes - at)));
            } finally {
                idle.add(block);
                available.release();
            }
        }
    }
}

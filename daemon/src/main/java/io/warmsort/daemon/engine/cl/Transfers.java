package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.engine.PinnedPieces;
import io.warmsort.daemon.memory.Pin;
import io.warmsort.ffi.Resources;
import io.warmsort.ffi.opencl.ClBuffer;
import io.warmsort.ffi.opencl.ClContext;
import io.warmsort.ffi.opencl.ClEvent;
import io.warmsort.ffi.opencl.ClPinnedMemory;
import io.warmsort.ffi.opencl.ClQueue;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Moves bytes to and from a device while its kernels run: by DMA if they lie in pinned memory, and otherwise through a
 * pool of pinned blocks. Thread-safe: threads fill and drain their blocks side by side, and that copy takes longer than
 * the DMA.
 */
final class Transfers {
    private static final int BLOCKS = 8;
    private static final long BLOCK_BYTES = 1 << 20;

    /** Other calls of the driver wait while a piece is pinned. */
    private static final long PINNED_PIECE_BYTES = 32 << 20;

    /** The longest DMA while others run too. A sort's own small reads wait behind all that is queued on the bus. */
    private static final long CROWDED_STEP_BYTES = 8 << 20;

    /** NVIDIA's fill goes astray from here on, and so writes outside its buffer. */
    private static final long FILL_REACH_BYTES = 1L << 31;

    private interface Piece {
        void move(long at, MemorySegment block);
    }

    private interface Dma {
        ClEvent start(ClQueue queue, long at, MemorySegment pinned);
    }

    /** For all but long DMAs, which have a queue each way. */
    private final ClQueue queue;

    private final ClQueue uploads;
    private final ClQueue downloads;
    private final PinnedPieces<Optional<ClBuffer>> pinned;
    private final BufferQueues bufferQueues = new BufferQueues();
    private final AtomicInteger dmas = new AtomicInteger();
    private final Queue<MemorySegment> idle = new ConcurrentLinkedQueue<>();
    private final Semaphore available = new Semaphore(BLOCKS, true);

    Transfers(Resources resources, ClContext context, Duration timeLimit) {
        queue = resources.add(new ClQueue(context, timeLimit));
        uploads = resources.add(new ClQueue(context, timeLimit));
        downloads = resources.add(new ClQueue(context, timeLimit));
        // Intel's driver would copy each piece into the card's memory, behind the budget's back. So other GPUs get the
        // pages as they are, and their drivers pin them for each transfer.
        boolean pins = context.device().nvidiaGeneration().isPresent()
                || !context.device().isGpu();
        pinned = new PinnedPieces<>(
                PINNED_PIECE_BYTES,
                piece -> pins ? Optional.of(ClBuffer.pinning(context, piece)) : Optional.empty(),
                this::unpin);
        for (int i = 0; i < BLOCKS; i++) {
            idle.add(resources
                    .add(new ClPinnedMemory(context, queue, BLOCK_BYTES))
                    .segment());
        }
    }

    Pin pin(MemorySegment memory) {
        return pinned.add(memory);
    }

    void place(ClBuffer buffer) {
        queue.place(buffer).awaitAndClose();
    }

    void write(ClBuffer target, long offset, MemorySegment source) {
        if (!byDma(target, source, uploads, (lane, at, part) -> lane.write(target, offset + at, part))) {
            inPieces(source.byteSize(), (at, block) -> {
                block.copyFrom(source.asSlice(at, block.byteSize()));
                run(List.of(target), lane -> lane.write(target, offset + at, block));
            });
        }
    }

    void read(ClBuffer source, long offset, MemorySegment target) {
        if (!byDma(source, target, downloads, (lane, at, part) -> lane.read(source, offset + at, part))) {
            inPieces(target.byteSize(), (at, block) -> {
                run(List.of(source), lane -> lane.read(source, offset + at, block));
                target.asSlice(at).copyFrom(block);
            });
        }
    }

    void clearWords(ClBuffer target, long offset, long bytes) {
        if (offset + bytes < FILL_REACH_BYTES) {
            run(List.of(target), lane -> lane.fill(target, offset, bytes, 0));
            return;
        }
        long cleared = Math.min(bytes, BLOCK_BYTES);
        write(target, offset, MemorySegment.ofArray(new byte[(int) cleared]));
        for (; cleared < bytes; cleared *= 2) {
            copy(target, offset, target, offset + cleared, Math.min(cleared, bytes - cleared));
        }
    }

    void copy(ClBuffer source, long offset, ClBuffer target, long targetOffset, long bytes) {
        if (bytes > 0) {
            run(List.of(source, target), lane -> lane.copy(source, offset, target, targetOffset, bytes));
        }
    }

    private void run(List<ClBuffer> buffers, Function<ClQueue, ClEvent> command) {
        bufferQueues.run(queue, buffers, lane -> command.apply(lane).awaitAndClose());
    }

    /** Fails if the device is lost, since a command that never ended may still reach the memory. */
    private void unpin(Optional<ClBuffer> piece) {
        queue.requireAnswering();
        piece.ifPresent(ClBuffer::close);
    }

    /** Returns false, having done nothing, unless the host's side is pinned. */
    private boolean byDma(ClBuffer buffer, MemorySegment host, ClQueue longLane, Dma dma) {
        var parts = pinned.partsOf(host);
        if (parts.isEmpty()) {
            return false;
        }
        ClQueue preferred = host.byteSize() > BLOCK_BYTES ? longLane : queue;
        bufferQueues.run(preferred, List.of(buffer), lane -> inSteps(parts, lane, dma));
        return true;
    }

    private void inSteps(List<PinnedPieces.Part<Optional<ClBuffer>>> parts, ClQueue lane, Dma dma) {
        Deque<ClEvent> running = new ArrayDeque<>();
        dmas.incrementAndGet();
        try {
            for (var part : parts) {
                for (long done = 0; done < part.bytes().byteSize(); ) {
                    boolean crowded = dmas.get() > 1;
                    long step =
                            Math.min(part.bytes().byteSize() - done, crowded ? CROWDED_STEP_BYTES : PINNED_PIECE_BYTES);
                    running.add(dma.start(lane, part.at() + done, part.bytes().asSlice(done, step)));
                    done += step;
                    // Alone, it keeps a command queued, so that the bus does not idle between two.
                    awaitAllBut(crowded ? 0 : 1, running);
                }
            }
        } finally {
            try {
                awaitAllBut(0, running);
            } finally {
                dmas.decrementAndGet();
            }
        }
    }

    private static void awaitAllBut(int newest, Deque<ClEvent> running) {
        while (running.size() > newest) {
            running.remove().awaitAndClose();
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

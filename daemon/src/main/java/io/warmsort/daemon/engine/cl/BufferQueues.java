package io.warmsort.daemon.engine.cl;

import io.warmsort.ffi.opencl.ClBuffer;
import io.warmsort.ffi.opencl.ClQueue;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/**
 * Keeps the transfers that use a buffer at the same time on one queue. OpenCL leaves it undefined what a queue finds in
 * a buffer while another changes it, be it in another part. Thread-safe.
 */
final class BufferQueues {
    private record Use(ClQueue queue, int transfers) {}

    private final Map<ClBuffer, Use> uses = new HashMap<>();
    private final Lock lock = new ReentrantLock();
    private final Condition freed = lock.newCondition();

    /** The transfer gets the queue that its buffers are on, or else the preferred one, and must await its commands. */
    void run(ClQueue preferred, List<ClBuffer> buffers, Consumer<ClQueue> transfer) {
        ClQueue queue = enter(preferred, buffers);
        try {
            transfer.accept(queue);
        } finally {
            leave(buffers);
        }
    }

    private ClQueue enter(ClQueue preferred, List<ClBuffer> buffers) {
        lock.lock();
        try {
            // Only a copy can wait here, and only for transfers of its own caller, which have a time limit.
            while (queuesOf(buffers).size() > 1) {
                freed.awaitUninterruptibly();
            }
            ClQueue queue = queuesOf(buffers).stream().findAny().orElse(preferred);
            for (ClBuffer buffer : buffers) {
                uses.merge(buffer, new Use(queue, 1), (use, _) -> new Use(queue, use.transfers + 1));
            }
            return queue;
        } finally {
            lock.unlock();
        }
    }

    private void leave(List<ClBuffer> buffers) {
        lock.lock();
        try {
            for (ClBuffer buffer : buffers) {
                uses.computeIfPresent(
                        buffer, (_, use) -> use.transfers == 1 ? null : new Use(use.queue, use.transfers - 1));
            }
            freed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private List<ClQueue> queuesOf(List<ClBuffer> buffers) {
        return buffers.stream()
                .map(uses::get)
                .filter(Objects::nonNull)
                .map(Use::queue)
                .distinct()
                .toList();
    }
}

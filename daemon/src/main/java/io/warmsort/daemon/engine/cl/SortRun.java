package io.warmsort.daemon.engine.cl;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.warmsort.daemon.engine.SortArrays;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.memory.Storage;
import io.warmsort.daemon.plan.ItemFormat;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.ffi.opencl.ClBuffer;
import io.warmsort.ffi.opencl.ClEvent;
import io.warmsort.ffi.opencl.ClKernel;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** One job on the device: launches kernels with the arrays and the Job of cl/rows.cl. */
final class SortRun {
    /** The target of the launch that writes the job's outputs. */
    static final Optional<Area> OUTPUT = Optional.empty();

    private static final int JOB_BYTES = 120;
    private static final int NO_LIMIT = -1;

    /** A kernel's argument in local memory. */
    record LocalBytes(long bytes) {}

    /** The arrays that kernels read keys from and write keys and indices to. */
    record Ends(Area keys, Area sortedKeys, Area indices) {}

    final Kernels kernels;
    final SortPlan plan;
    final SortSpec spec;
    final ScratchLayout layout;
    final Area firstArea;
    final Area secondArea;
    private final SortArrays arrays;
    private final Ends ends;
    private final Timeline timeline;
    private final Cancellation cancellation;

    SortRun(
            Kernels kernels,
            SortPlan plan,
            ScratchLayout layout,
            SortArrays arrays,
            Ends ends,
            Timeline timeline,
            Cancellation cancellation) {
        this.kernels = kernels;
        this.plan = plan;
        this.spec = plan.spec();
        this.layout = layout;
        this.arrays = arrays;
        this.ends = ends;
        this.timeline = timeline;
        this.cancellation = cancellation;
        ClBuffer scratch = ClStorage.bufferOf(arrays.scratch());
        firstArea = new Area(scratch, layout.firstArea);
        Area output = spec.stable() ? ends.indices() : ends.sortedKeys();
        secondArea = layout.secondArea.isPresent() ? new Area(scratch, layout.secondArea.getAsLong()) : output;
    }

    Storage scratch() {
        return arrays.scratch();
    }

    /** Where a batch's items can go next. The input may be the second area itself, so the first comes first. */
    Area areaAfter(Batch batch) {
        return batch.packed().equals(Optional.of(firstArea)) ? secondArea : firstArea;
    }

    /**
     * Queues a kernel, unless there are no groups.
     *
     * @param more its own arguments: each an Integer, a Long, a byte[] for a struct, or {@link LocalBytes}
     */
    void launch(
            Family family, String name, long groups, int threads, Batch batch, Optional<Area> target, Object... more) {
        if (groups == 0) {
            return;
        }
        cancellation.check();
        ClKernel kernel = kernels.get(family, name);
        timeline.launch(kernel, groups, threads, () -> setArguments(kernel, batch, target, more));
    }

    private void setArguments(ClKernel kernel, Batch batch, Optional<Area> target, Object[] more) {
        Area from = batch.packed().orElse(ends.keys());
        Area to = target.orElse(ends.sortedKeys());
        boolean values = spec.valueBytes() > 0;
        // Each buffer makes NVIDIA's driver slower to launch a kernel, so those that it will not touch are left out.
        List<Optional<ClBuffer>> buffers = List.of(
                Optional.of(from.buffer()),
                Optional.of(to.buffer()),
                Optional.of(ends.keys().buffer()),
                bufferIf(values, ClStorage.bufferOf(arrays.values())),
                bufferIf(spec.stable(), ends.sortedKeys().buffer()),
                bufferIf(spec.stable(), ends.indices().buffer()),
                bufferIf(values, ClStorage.bufferOf(arrays.sortedValues())),
                Optional.of(firstArea.buffer()),
                Optional.of(kernels.tally));
        try (var arena = Arena.ofConfined()) {
            int index = 0;
            for (Optional<ClBuffer> buffer : buffers) {
                kernel.set(index++, buffer);
            }
            kernel.set(index++, job(arena, batch, from, to, target.isEmpty()));
            for (Object argument : more) {
                switch (argument) {
                    case Integer value -> kernel.set(index++, arena.allocateFrom(JAVA_INT, value));
                    case Long value -> kernel.set(index++, arena.allocateFrom(JAVA_LONG, value));
                    case byte[] struct -> kernel.set(index++, arena.allocateFrom(JAVA_BYTE, struct));
                    case LocalBytes(long bytes) -> kernel.setLocal(index++, bytes);
                    default ->
                        throw new IllegalArgumentException(argument.getClass().getName());
                }
            }
        }
    }

    private static Optional<ClBuffer> bufferIf(boolean touched, ClBuffer buffer) {
        return touched ? Optional.of(buffer) : Optional.empty();
    }

    /** For a kernel of {@link Kernels#PLAIN_THREADS}. */
    void launchThreads(Family family, String name, long threads, Batch batch, Optional<Area> target, Object... more) {
        launch(family, name, Math.ceilDiv(threads, Kernels.PLAIN_THREADS), Kernels.PLAIN_THREADS, batch, target, more);
    }

    void fillTally(int value) {
        timeline.add(queue -> queue.fill(kernels.tally, Kernels.TALLY_BYTES, value));
    }

    /** Queues a read of the tally. The supplier waits for it, and must be called before the next read. */
    Supplier<int[]> readTally() {
        ClEvent reading = timeline.addAside(queue -> queue.read(kernels.tally, 0, kernels.tallyCopy.segment()));
        return () -> {
            timeline.submit();
            reading.await();
            return kernels.tallyCopy.segment().toArray(JAVA_INT);
        };
    }

    private MemorySegment job(Arena arena, Batch batch, Area from, Area to, boolean toOutput) {
        MemorySegment job = arena.allocate(JOB_BYTES, Long.BYTES);
        job.asByteBuffer()
                .order(ByteOrder.nativeOrder())
                .putLong(from.offset())
                .putLong(to.offset())
                .putLong(ends.keys().offset())
                .putLong(ends.sortedKeys().offset())
                .putLong(ends.indices().offset())
                .putLong(layout.starts)
                .putLong(layout.outputStarts)
                .putLong(layout.rowList + (long) batch.set().firstListed().orElse(0) * Integer.BYTES)
                .put(Order.of(spec))
                .putInt(flag(spec.writesKeys()))
                .putInt(ScratchLayout.indexBytes(spec))
                .putInt(flag(ItemFormat.carriesValues(spec)))
                .putInt((int) spec.rows().evenLength())
                .putInt(spec.limited() ? (int) spec.limit() : NO_LIMIT)
                .putInt((int) batch.rows())
                .putInt(flag(batch.set().firstListed().isPresent()))
                .putInt((int) batch.survivors())
                .putInt(flag(batch.packed().isEmpty()))
                .putInt(flag(toOutput));
        return job;
    }

    static int flag(boolean value) {
        return value ? 1 : 0;
    }
}

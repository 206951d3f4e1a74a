package io.warmsort.daemon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.Nans;
import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.memory.Storage;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.LinearCheck;
import io.warmsort.workloads.SortTask;
import io.warmsort.workloads.TaskOracle;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Runs the oracle's tasks on an engine, in memory that is dirty as pooled memory is, and judges the results. */
public record Sorter(SortEngine engine, Function<SortSpec, SortPlan> planner) {
    /** Above this, the oracle's own sort is too slow, and the linear check takes over. */
    private static final int MOST_COMPARED = 5_000;

    private static final int GUARD_BYTES = 64;
    private static final MemorySegment DIRT = bytes(4 << 20).fill((byte) 0xa5);

    public static Sorter of(SortEngine engine, Algorithm algorithm) {
        return new Sorter(engine, spec -> SortPlan.of(spec, algorithm));
    }

    public static SortTask.Input input(SortTask task, KeySource source) {
        return task.generate(source, bytes(task.inputBytes()), task.layout().keys());
    }

    public void verify(SortTask task, KeySource source) {
        verify(task, input(task, source), source.toString());
    }

    public void verify(SortTask task, SortTask.Input input, String inputName) {
        SortTask.Output output = run(task, task.hasNansFirst() ? Nans.FIRST : Nans.LAST, input);
        boolean traceable = task.indexBytes() > 0 || task.valueBytes() == 0 || task.valueBytes() >= Integer.BYTES;
        if (traceable) {
            assertThat(LinearCheck.fault(task, input, output))
                    .as("%s of %s", task, inputName)
                    .isEmpty();
        }
        if (!traceable || task.layout().keys() <= MOST_COMPARED) {
            SortTask.Output expected = task.outputIn(TaskOracle.result(task, input));
            assertThat(List.of(
                            output.keys().mismatch(expected.keys()),
                            output.indices().mismatch(expected.indices()),
                            output.values().mismatch(expected.values())))
                    .as("first wrong byte of the keys, indices and values of %s of %s", task, inputName)
                    .containsOnly(-1L);
        }
    }

    /** Also checks that the inputs are unchanged, and that nothing is written past an output or by a job that fails. */
    public SortTask.Output run(SortTask task, Nans nans, SortTask.Input input) {
        SortPlan plan = planner.apply(spec(task, nans));
        SortTask.Output output = task.outputIn(bytes(task.outputBytes()));
        var held = new ArrayList<Storage>();
        try {
            for (MemorySegment array :
                    List.of(input.keys(), input.values(), output.keys(), output.indices(), output.values())) {
                held.add(dirty(array.byteSize() + GUARD_BYTES));
            }
            held.add(dirty(engine.scratchBytes(plan)));
            var arrays = new SortArrays(held.get(0), held.get(1), held.get(2), held.get(3), held.get(4), held.get(5));
            arrays.keys().write(0, input.keys());
            arrays.values().write(0, input.values());
            try {
                engine.sort(plan, arrays, Cancellation.NEVER);
            } catch (RuntimeException failure) {
                held.subList(2, 5).forEach(unwritten -> assertDirty(unwritten, 0, task));
                throw failure;
            } finally {
                assertHolds(arrays.keys(), 0, input.keys(), "the input keys of " + task);
                assertHolds(arrays.values(), 0, input.values(), "the input values of " + task);
            }
            fetch(arrays.sortedKeys(), output.keys(), task);
            fetch(arrays.indices(), output.indices(), task);
            fetch(arrays.sortedValues(), output.values(), task);
            return output;
        } finally {
            held.forEach(Storage::close);
        }
    }

    public static SortSpec spec(SortTask task, Nans nans) {
        Rows rows = switch (task.layout()) {
            case Layout.Axis axis -> new Rows.Even(axis.outer(), axis.length(), axis.inner());
            case Layout.Segments segments -> new Rows.Ragged(segments.offsets());
        };
        return new SortSpec(
                SortChecks.dtype(task.type()),
                task.isDescending(),
                nans,
                rows,
                task.limit(),
                task.writesKeys(),
                task.indexBytes(),
                task.valueBytes());
    }

    private Storage dirty(long bytes) {
        Storage storage = engine.allocate(bytes);
        for (long at = 0; at < bytes; at += DIRT.byteSize()) {
            storage.write(at, DIRT.asSlice(0, Math.min(DIRT.byteSize(), bytes - at)));
        }
        return storage;
    }

    private static void fetch(Storage storage, MemorySegment array, SortTask task) {
        storage.read(0, array);
        assertDirty(storage, array.byteSize(), task);
    }

    private static void assertDirty(Storage storage, long from, SortTask task) {
        assertHolds(storage, from, DIRT.asSlice(0, GUARD_BYTES), "memory that is no result of " + task);
    }

    private static void assertHolds(Storage storage, long from, MemorySegment expected, String what) {
        MemorySegment actual = bytes(expected.byteSize());
        storage.read(from, actual);
        assertThat(actual.mismatch(expected))
                .as("first changed byte of %s", what)
                .isEqualTo(-1);
    }

    static MemorySegment bytes(long count) {
        return MemorySegment.ofArray(new byte[Math.toIntExact(count)]);
    }
}

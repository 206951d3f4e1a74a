package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.engine.SortArrays;
import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.Nans;
import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.memory.Storage;
import io.warmsort.daemon.plan.RowSet;
import io.warmsort.daemon.plan.SortPlan;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Optional;

/** A whole job: the passes of cl/layout.cl around one of the algorithms. */
final class SortSteps {
    /** The layout kernels stride over their work with at most this many threads. */
    private static final long MOST_STRIDING_THREADS = 1 << 22;

    private static final int NO_NAN = -1;

    private final SortSpec spec;
    private final SortArrays arrays;
    private final ScratchLayout layout;
    private final Batch all;
    private final SortRun.Ends callers;
    private final SortRun.Ends rowMajor;
    private final SortRun outer;
    private final SortRun sort;

    static Duration run(Kernels kernels, SortPlan plan, SortArrays arrays, Cancellation cancellation) {
        try (var timeline = new Timeline(kernels.queue)) {
            new SortSteps(kernels, plan, arrays, timeline, cancellation).run();
            return timeline.await();
        }
    }

    private SortSteps(Kernels kernels, SortPlan plan, SortArrays arrays, Timeline timeline, Cancellation cancellation) {
        this.spec = plan.spec();
        this.arrays = arrays;
        layout = new ScratchLayout(plan, kernels);
        all = Batch.of(RowSet.of(spec.rows()));
        callers = new SortRun.Ends(
                whole(arrays.keys()),
                whole(arrays.sortedKeys()),
                spec.indexBytes() > 0 ? whole(arrays.indices()) : scratch(layout.spareIndices));
        rowMajor = spec.rows().inner() <= 1
                ? callers
                : new SortRun.Ends(
                        scratch(layout.transposedKeys),
                        scratch(layout.transposedSortedKeys),
                        scratch(layout.transposedIndices));
        outer = new SortRun(kernels, plan, layout, arrays, callers, timeline, cancellation);
        sort = new SortRun(kernels, plan, layout, arrays, rowMajor, timeline, cancellation);
    }

    private void run() {
        if (spec.rejectsNans() && spec.rows().keys() > 0) {
            rejectNans();
        }
        Rows outputs = spec.outputRows();
        if (outputs.keys() == 0) {
            return;
        }
        // The radix sort groups rows by length on the device.
        boolean together = sort.plan.algorithm() == Algorithm.RADIX && !spec.limited();
        RowSet.Grouping grouping = together ? RowSet.all(spec.rows()) : RowSet.byLength(spec.rows());
        uploadRows(outputs, grouping);

        long inner = spec.rows().inner();
        transpose(
                callers.keys(),
                rowMajor.keys(),
                spec.rows(),
                spec.rows().longest(),
                inner,
                spec.type().bytes());
        grouping.sets().forEach(set -> sortRows(Selection.narrow(sort, Batch.of(set))));
        int keyBytes = spec.writesKeys() ? spec.type().bytes() : 0;
        transpose(rowMajor.sortedKeys(), callers.sortedKeys(), outputs, inner, outputs.longest(), keyBytes);
        transpose(
                rowMajor.indices(),
                callers.indices(),
                outputs,
                inner,
                outputs.longest(),
                ScratchLayout.indexBytes(spec));
        if (ScratchLayout.fetchesValues(spec)) {
            fetchValues(outputs.keys(), inner);
        }
    }

    private void sortRows(Batch batch) {
        switch (sort.plan.algorithm()) {
            case RADIX -> RadixSort.sort(sort, batch);
            case MERGE -> MergeSort.sort(sort, batch);
            case BITONIC -> BitonicSort.sort(sort, batch);
            case ODD_EVEN -> OddEvenSort.sort(sort, batch);
            case BUBBLE, ARRAYS_SORT -> throw new IllegalArgumentException(sort.plan.algorithm() + " on OpenCL");
        }
    }

    private void rejectNans() {
        long count = spec.rows().keys();
        outer.fillTally(NO_NAN);
        outer.launchThreads(
                Family.LAYOUT, "find_nan", Math.min(count, MOST_STRIDING_THREADS), all, SortRun.OUTPUT, count);
        int first = outer.readTally().get()[0];
        if (first != NO_NAN) {
            throw Nans.rejection(Integer.toUnsignedLong(first));
        }
    }

    private void uploadRows(Rows outputs, RowSet.Grouping grouping) {
        if (spec.rows() instanceof Rows.Ragged rows && outputs instanceof Rows.Ragged kept) {
            uploadStarts(layout.starts, rows);
            if (spec.limited()) {
                uploadStarts(layout.outputStarts, kept);
            }
            arrays.scratch().write(layout.rowList, MemorySegment.ofArray(grouping.listed()));
        }
    }

    private void uploadStarts(long offset, Rows.Ragged rows) {
        arrays.scratch().write(offset, MemorySegment.ofArray(rows.startWords()));
    }

    private void transpose(Area from, Area to, Rows rows, long height, long width, int bytes) {
        if (!from.equals(to) && bytes > 0) {
            long threads = Math.min(rows.keys(), MOST_STRIDING_THREADS);
            outer.launchThreads(
                    Family.LAYOUT,
                    "transpose",
                    threads,
                    all.in(from),
                    Optional.of(to),
                    rows.keys(),
                    (int) height,
                    (int) width,
                    bytes);
        }
    }

    private void fetchValues(long count, long inner) {
        int unitBytes = (int) Math.min(Long.lowestOneBit(spec.valueBytes()), Long.BYTES);
        long units = spec.valueBytes() / unitBytes;
        long threads = Math.min(count * units, MOST_STRIDING_THREADS);
        outer.launchThreads(
                Family.LAYOUT, "gather_values", threads, all, SortRun.OUTPUT, count, units, unitBytes, (int) inner);
    }

    private Area scratch(long offset) {
        return new Area(ClStorage.bufferOf(arrays.scratch()), offset);
    }

    static Area whole(Storage storage) {
        return new Area(ClStorage.bufferOf(storage), 0);
    }
}

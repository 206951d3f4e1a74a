package io.warmsort.daemon.engine.cl;

import static io.warmsort.daemon.engine.cl.SortRun.OUTPUT;

import io.warmsort.daemon.plan.RowSet;
import io.warmsort.daemon.plan.SortTuning;
import java.util.Optional;

/** The merge sort of cl/merge.cl: leaves make sorted runs in local memory, and each pass doubles them. */
final class MergeSort {
    private static final int SPLIT_THREADS = 32;

    private MergeSort() {}

    static void addTo(KernelSource source, SortTuning tuning) {
        source.define("MERGE_THREADS", tuning.mergeThreads())
                .define("SPLIT_THREADS", SPLIT_THREADS)
                .include("merge.cl");
    }

    /** Rows that are merged are longer than two tiles, and count as at most twice as long as they are. */
    static long mostTiles(long keys, Kernels kernels) {
        return 4 * Math.ceilDiv(keys, tileItems(kernels.tuning));
    }

    static void sort(SortRun run, Batch batch) {
        SortTuning tuning = run.kernels.tuning;
        int passes = RowSet.bitsFor(Math.ceilDiv(batch.longest(), tuning.largestLeaf()));
        if (passes == 0) {
            Leaves.sortWhole(run, batch);
            return;
        }
        // The last pass must read the first area, as the second may be the output.
        Area start = passes % 2 == 1 ? run.firstArea : run.secondArea;
        Leaves.sortPieces(run, batch, Optional.of(start));

        Batch runs = batch.in(start);
        int tilesARow = (int) Math.ceilDiv(batch.longest(), tileItems(tuning));
        long tiles = batch.rows() * tilesARow;
        for (int pass = 0; pass < passes; pass++) {
            int width = tuning.largestLeaf() << pass;
            Area next = run.areaAfter(runs);
            Optional<Area> target = pass == passes - 1 ? OUTPUT : Optional.of(next);
            long splits = run.layout.mergeSplits;
            run.launch(
                    Family.MERGE,
                    "merge_splits",
                    Math.ceilDiv(tiles, SPLIT_THREADS),
                    SPLIT_THREADS,
                    runs,
                    target,
                    splits,
                    tilesARow,
                    width,
                    SortRun.flag(tiles <= 2L * SPLIT_THREADS * run.kernels.computeUnits));
            run.launch(
                    Family.MERGE,
                    "merge",
                    tiles,
                    tuning.mergeThreads(),
                    runs,
                    target,
                    splits,
                    tilesARow,
                    width,
                    1 - pass % 2);
            runs = runs.in(next);
        }
    }

    private static int tileItems(SortTuning tuning) {
        return tuning.mergeThreads() * SortTuning.RUN;
    }
}

package io.warmsort.daemon.engine.cl;

import static io.warmsort.daemon.engine.cl.SortRun.OUTPUT;

import io.warmsort.daemon.plan.RowSet;

/** The odd-even transposition sort of cl/odd_even.cl. */
final class OddEvenSort {
    private static final int ITEMS_A_THREAD = 8;
    private static final int TILE_ITEMS = Kernels.PLAIN_THREADS * ITEMS_A_THREAD;

    private OddEvenSort() {}

    static void addTo(KernelSource source) {
        source.define("ODD_EVEN_ITEMS", ITEMS_A_THREAD).include("odd_even.cl");
    }

    static void sort(SortRun run, Batch batch) {
        int rowBits = RowSet.bitsFor(Math.max(batch.longest(), ITEMS_A_THREAD));
        long threads = (batch.rows() << rowBits) / ITEMS_A_THREAD;
        Batch work = batch.in(batch.packed().orElse(run.secondArea));
        Batch current = batch;
        boolean swapped = batch.longest() > TILE_ITEMS;
        while (swapped) {
            run.fillTally(0);
            run.launchThreads(Family.ODD_EVEN, "odd_even", threads, current, work.packed(), rowBits, 0);
            run.launchThreads(Family.ODD_EVEN, "odd_even", threads, work, work.packed(), rowBits, TILE_ITEMS / 2);
            current = work;
            swapped = run.readTally().get()[0] != 0;
        }
        run.launchThreads(Family.ODD_EVEN, "odd_even", threads, current, OUTPUT, rowBits, 0);
    }
}

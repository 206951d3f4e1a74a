package io.warmsort.daemon.engine.cl;

import static io.warmsort.daemon.engine.cl.SortRun.OUTPUT;

import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.plan.ItemFormat;
import io.warmsort.daemon.plan.RowSet;
import io.warmsort.daemon.plan.SortPlan;
import java.util.Optional;

/** The bitonic sort of cl/bitonic.cl. */
final class BitonicSort {
    private static final int USUAL_THREADS = 256;

    private BitonicSort() {}

    static void addTo(KernelSource source, ItemFormat format) {
        source.define("FUSED", fused(format)).include("bitonic.cl");
    }

    /** The plan's group size, if the device allows it, or else the usual one. */
    static int threads(SortPlan plan, Kernels kernels) {
        long fitting = (kernels.localMemoryBytes - 1) / bytesAThread(kernels.format);
        int most = (int) Long.highestOneBit(
                Math.min(fitting, kernels.get(Family.BITONIC, "bitonic_local").mostThreads()));
        int threads = plan.groupSize().orElse(Math.min(USUAL_THREADS, most));
        if (threads > most) {
            throw JobException.invalid(
                    "work_group_size",
                    "work_group_size is %d, but this device allows at most %d for this job".formatted(threads, most));
        }
        return threads;
    }

    static void sort(SortRun run, Batch batch) {
        int fused = fused(run.kernels.format);
        int threads = threads(run.plan, run.kernels);
        int tileBits = RowSet.bitsFor(threads) + fused;
        int rowBits = Math.max(fused, RowSet.bitsFor(batch.longest()));
        long holders = batch.rows() << (rowBits - fused);
        long tiles = Math.ceilDiv(holders, threads);
        var tile = new SortRun.LocalBytes((long) threads * bytesAThread(run.kernels.format));
        Batch work = batch.in(batch.packed().orElse(run.secondArea));

        Optional<Area> afterTiles = rowBits <= tileBits ? OUTPUT : work.packed();
        run.launch(
                Family.BITONIC,
                "bitonic_local",
                tiles,
                threads,
                batch,
                afterTiles,
                rowBits,
                Math.min(rowBits, tileBits),
                1,
                tile);
        for (int stage = tileBits; stage < rowBits; stage++) {
            for (int top = stage; top >= tileBits; top -= fused) {
                int steps = Math.min(fused, top - tileBits + 1);
                run.launchThreads(
                        Family.BITONIC,
                        "bitonic_global",
                        holders,
                        work,
                        work.packed(),
                        rowBits,
                        top,
                        steps,
                        SortRun.flag(top == stage));
            }
            Optional<Area> target = stage == rowBits - 1 ? OUTPUT : work.packed();
            run.launch(Family.BITONIC, "bitonic_local", tiles, threads, work, target, rowBits, tileBits, 0, tile);
        }
    }

    /** How many steps a thread does at once. It holds 2 to that power of items. */
    private static int fused(ItemFormat format) {
        return format.localBytes() == Integer.BYTES ? 4 : 3;
    }

    private static int bytesAThread(ItemFormat format) {
        return ((1 << fused(format)) + 1) * format.localBytes();
    }
}

package io.warmsort.daemon.engine.vk;

import static io.warmsort.daemon.engine.vk.Kernels.flag;

import io.warmsort.daemon.engine.MatchEngine;
import io.warmsort.daemon.plan.MatchPlan;
import io.warmsort.daemon.plan.MatchPlan.Search;
import io.warmsort.daemon.plan.RowForm;
import io.warmsort.daemon.plan.ScanPlan;
import io.warmsort.daemon.plan.Waves;
import io.warmsort.daemon.plan.Waves.Block;
import io.warmsort.ffi.vulkan.Arguments;
import io.warmsort.ffi.vulkan.Pipeline;
import java.util.List;

/** Turns the scan's entries into neighbours: by merging exact ones, or by re-ranking those of f16 rows. */
record GatherPass(Workspace work) {
    /** The components that an invocation of the full scan measures. lavapipe ends its loops after 65,535 rounds. */
    private static final int FULL_SCAN_COMPONENTS = 1 << 14;

    private static final int LONGEST_BURST = 4;

    void run(List<Block> wave) {
        wave.forEach(this::gather);
    }

    /** Measures every train row for the queries that the re-ranking could not settle. */
    void scanInFull(Search search, int overflowed) {
        int width = work.spec().width();
        int rowStep = work.threads() / work.plan().tuning().crew() * (FULL_SCAN_COMPONENTS / Math.max(width, 16));
        for (int firstRow = 0; firstRow < search.train().count(); firstRow += rowStep) {
            int rows = Math.min(rowStep, search.train().count() - firstRow);
            long groupWork = (long) rows * work.spec().rowBytes() * Waves.UNTILED_COST;
            int step = work.pacer().mostGroups(groupWork);
            for (int first = 0; first < overflowed; first += step) {
                var arguments = new Arguments()
                        .address(work.at(search.overflowList() + (long) Integer.BYTES * first))
                        .address(work.raw(search.query()))
                        .address(work.raw(search.train()))
                        .address(work.at(search.indices()))
                        .address(work.at(search.distances()))
                        .address(work.tally(MatchPlan.EXTREMES))
                        .word(width)
                        .word(firstRow)
                        .word(rows);
                int groups = Math.min(step, overflowed - first);
                work.pacer().dispatch(measuringKernel("top2/full_scan", search), arguments, groups, 1, groupWork);
            }
            work.pacer().barrier();
        }
    }

    private void gather(Block block) {
        Search search = block.search();
        int groups = Math.ceilDiv(block.queries(), work.threads() / block.team());
        if (work.plan().scan().form() == RowForm.HALVES) {
            var kernel = measuringKernel("top2/rerank", search);
            work.pacer().dispatch(kernel, arguments(block), groups, 1, Waves.rerankGroupWork(work.spec()));
        } else {
            // Its time is small beside the scan's, which has been counted.
            work.pacer().dispatch(work.kernel("top2/merge", work.threads()), arguments(block), groups, 1, 0);
        }
    }

    private Pipeline measuringKernel(String name, Search search) {
        int crew = work.plan().tuning().crew();
        int stepBytes = 2 * ScanPlan.QUAD_BYTES * crew;
        int rowBytes = work.spec().rowBytes();
        int burst = Math.min(LONGEST_BURST, Integer.lowestOneBit(Math.ceilDiv(rowBytes, stepBytes)));
        boolean regular = (work.raw(search.query()) | work.raw(search.train())) % ScanPlan.QUAD_BYTES == 0
                && rowBytes % stepBytes == 0;
        String variant = name + (work.spec().fp64() ? "_f64" : "_f32");
        return work.kernel(variant, work.threads(), flag(regular), crew, burst, Waves.LIST_CAPACITY);
    }

    private Arguments arguments(Block block) {
        Search search = block.search();
        long first = block.firstQuery();
        return new Arguments()
                .address(work.at(work.plan().entries() + block.entries()))
                .address(work.at(search.query().norms() + first * Integer.BYTES))
                .address(work.at(search.indices() + first * MatchEngine.RESULT_BYTES))
                .address(work.at(search.distances() + first * MatchEngine.RESULT_BYTES))
                .word(block.queries())
                .word(search.train().count())
                .word(block.segmentRows())
                .word(block.segments())
                .word(Integer.numberOfTrailingZeros(work.plan().scan().slots()))
                .word(work.plan().scan().tileBits())
                .word(Integer.numberOfTrailingZeros(block.team()))
                .word(work.spec().width())
                .address(work.raw(search.query()) + first * work.spec().rowBytes())
                .address(work.raw(search.train()))
                .address(work.tally(MatchPlan.EXTREMES))
                .address(work.tally(search.overflowCount()))
                .address(work.at(search.overflowList()))
                .word(first);
    }
}

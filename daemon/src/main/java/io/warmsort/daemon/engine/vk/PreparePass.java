package io.warmsort.daemon.engine.vk;

import static io.warmsort.daemon.engine.vk.Kernels.flag;

import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.plan.MatchPlan;
import io.warmsort.daemon.plan.MatchPlan.Prepared;
import io.warmsort.daemon.plan.ScanPlan;
import io.warmsort.daemon.plan.Waves;
import io.warmsort.ffi.vulkan.Arguments;

/** Checks every set, and converts it into the scan's form. */
record PreparePass(Workspace work) {
    private static final int LARGEST_TEAM = 8;

    void run() {
        work.plan().sets().forEach(this::prepare);
        work.pacer().barrier();
    }

    private void prepare(Prepared set) {
        ScanPlan scan = work.plan().scan();
        int team = Math.min(LARGEST_TEAM, Integer.highestOneBit(scan.depthQuads()));
        var kernel = work.kernels()
                .get(
                        "top2/prepare",
                        work.threads(),
                        flag(work.aligned(set)),
                        flag(work.spec().type() == DType.F32),
                        scan.form().code(),
                        metricCode(),
                        team);
        int groupRows = work.threads() / team;
        long groupWork = (long) groupRows * (work.spec().rowBytes() + scan.depthBytes()) * Waves.UNTILED_COST;
        long paddedRows = scan.paddedRows(set.count());
        long step = (long) work.pacer().mostGroups(groupWork) * groupRows;
        for (long first = 0; first < paddedRows; first += step) {
            var arguments = new Arguments()
                    .address(work.raw(set))
                    .address(work.at(set.rows()))
                    .address(work.at(set.norms()))
                    .address(work.at(MatchPlan.EXTREMES))
                    .address(work.at(set.rejected()))
                    .word(first)
                    .word(set.count())
                    .word(paddedRows)
                    .word(work.spec().rowBytes())
                    .word(scan.depthQuads());
            int groups = (int) Math.ceilDiv(Math.min(step, paddedRows - first), groupRows);
            work.pacer().dispatch(kernel, arguments, groups, 1, groupWork);
        }
    }

    private int metricCode() {
        return switch (work.spec().metric()) {
            case L2 -> 0;
            case HAMMING -> 1;
            case DOT -> 2;
        };
    }
}

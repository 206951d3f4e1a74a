package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.plan.MatchPlan;
import io.warmsort.daemon.plan.MatchPlan.Prepared;
import io.warmsort.daemon.plan.ScanPlan;
import io.warmsort.daemon.plan.Waves;
import io.warmsort.ffi.vulkan.Arguments;

/** Checks every set, and converts it into the scan's form. */
record PreparePass(Workspace work) {
    void run() {
        work.plan().sets().forEach(this::prepare);
        work.pacer().barrier();
    }

    private void prepare(Prepared set) {
        ScanPlan scan = work.plan().scan();
        var input = scan.regular(work.spec(), set.set()) ? Workspace.Input.REGULAR : Workspace.Input.IRREGULAR;
        var kernel = work.convertingKernel("top2/prepare", work.threads(), input, scan.rowTeam());
        int groupRows = work.threads() / scan.rowTeam();
        long groupWork = (long) groupRows * (work.spec().rowBytes() + scan.depthBytes()) * Waves.UNTILED_COST;
        long paddedRows = scan.paddedRows(set.count());
        long step = (long) work.pacer().mostGroups(groupWork) * groupRows;
        for (long first = 0; first < paddedRows; first += step) {
            var arguments = new Arguments()
                    .address(work.raw(set))
                    .address(work.at(set.rows()))
                    .address(work.at(set.norms()))
                    .address(work.tally(MatchPlan.EXTREMES))
                    .address(work.tally(set.rejected()))
                    .word(first)
                    .word(set.count())
                    .word(paddedRows)
                    .word(work.spec().rowBytes());
            int groups = (int) Math.ceilDiv(Math.min(step, paddedRows - first), groupRows);
            work.pacer().dispatch(kernel, arguments, groups, 1, groupWork);
        }
    }
}

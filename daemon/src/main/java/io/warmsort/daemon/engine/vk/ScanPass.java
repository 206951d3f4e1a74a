package io.warmsort.daemon.engine.vk;

import static io.warmsort.daemon.engine.vk.Kernels.flag;

import io.warmsort.daemon.job.Metric;
import io.warmsort.daemon.plan.MatchDevice.Tile;
import io.warmsort.daemon.plan.MatchPlan;
import io.warmsort.daemon.plan.MatchPlan.Prepared;
import io.warmsort.daemon.plan.RowForm;
import io.warmsort.daemon.plan.ScanPlan;
import io.warmsort.daemon.plan.Waves.Block;
import io.warmsort.ffi.vulkan.Arguments;
import io.warmsort.ffi.vulkan.Pipeline;
import java.util.List;

/** Scores every query against every train row, and keeps the two lowest entries of each slot. */
final class ScanPass {
    private final Workspace work;
    private final ScanPlan scan;
    private final Pipeline kernel;

    ScanPass(Workspace work) {
        this.work = work;
        this.scan = work.plan().scan();
        this.kernel = scan.tile().map(this::matrixKernel).orElseGet(this::portableKernel);
    }

    void run(List<Block> wave) {
        wave.forEach(this::scan);
        work.pacer().barrier();
    }

    private void scan(Block block) {
        var query = block.search().query();
        var train = block.search().train();
        int queryGroups = Math.ceilDiv(block.queries(), scan.groupQueries());
        long groupWork = (long) scan.groupQueries() * block.segmentRows() * scan.depthBytes();
        int step = work.pacer().mostGroups(groupWork * queryGroups);
        // A distance takes the product off twice.
        int productWeight = work.spec().metric() == Metric.DOT ? -1 : -2;
        for (int first = 0; first < block.segments(); first += step) {
            var arguments = new Arguments()
                    .address(rows(query))
                    .address(work.at(query.norms()))
                    .address(rows(train))
                    .address(work.at(train.norms()))
                    .address(work.at(work.plan().entries() + block.entries()))
                    .word(block.firstQuery())
                    .word(train.count())
                    .word(block.segmentRows())
                    .word(first)
                    .word(block.segments())
                    .word(scan.tileBits())
                    .word(productWeight << scan.tileBits())
                    .word(query.count())
                    .word(work.spec().rowBytes())
                    .address(work.tally(MatchPlan.EXTREMES))
                    .address(work.tally(query.rejected()))
                    .address(work.tally(train.rejected()));
            work.pacer().dispatch(kernel, arguments, queryGroups, Math.min(step, block.segments() - first), groupWork);
        }
    }

    private long rows(Prepared set) {
        return scan.shape().direct() ? work.raw(set) : work.at(set.rows());
    }

    private Pipeline matrixKernel(Tile tile) {
        return work.convertingKernel(
                scan.form() == RowForm.HALVES ? "top2/scan_matrix_halves" : "top2/scan_matrix_bytes",
                scan.threads(),
                scan.shape().direct() ? Workspace.Input.REGULAR : Workspace.Input.PREPARED,
                scan.stageTeam(),
                scan.slots(),
                scan.shape().stageRows(),
                flag(scan.shape().direct()),
                tile.queries(),
                tile.bytes(),
                scan.shape().queryTiles(),
                scan.groupQueries(),
                flag(scan.holdsQueries()));
    }

    private Pipeline portableKernel() {
        return work.convertingKernel(
                "top2/scan_portable",
                scan.threads(),
                Workspace.Input.PREPARED,
                scan.rowTeam(),
                scan.slots(),
                scan.shape().stageRows(),
                scan.shape().queryTiles(),
                scan.chunkQuads());
    }
}

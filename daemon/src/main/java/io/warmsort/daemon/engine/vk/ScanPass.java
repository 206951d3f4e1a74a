package io.warmsort.daemon.engine.vk;

import static io.warmsort.daemon.engine.vk.Kernels.flag;

import io.warmsort.daemon.job.Metric;
import io.warmsort.daemon.plan.MatchDevice.Tile;
import io.warmsort.daemon.plan.MatchPlan;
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
        var train = block.search().train();
        int queryGroups = Math.ceilDiv(block.queries(), scan.groupQueries());
        long groupWork = (long) scan.groupQueries() * block.segmentRows() * scan.depthBytes();
        int step = work.pacer().mostGroups(groupWork * queryGroups);
        // A distance takes the product twice. The scale of f16 scores allows for that.
        int productWeight = work.spec().metric() == Metric.DOT || scan.form() == RowForm.HALVES ? 1 : 2;
        for (int first = 0; first < block.segments(); first += step) {
            var arguments = new Arguments()
                    .address(work.at(block.search().query().rows() + (long) block.firstQuery() * scan.depthBytes()))
                    .address(work.at(train.rows()))
                    .address(work.at(train.norms()))
                    .address(work.at(work.plan().entries() + block.entries()))
                    .address(work.at(MatchPlan.EXTREMES))
                    .word(train.count())
                    .word(block.segmentRows())
                    .word(block.segments())
                    .word(scan.tileBits())
                    .word(productWeight << scan.tileBits())
                    .word(first);
            work.pacer().dispatch(kernel, arguments, queryGroups, Math.min(step, block.segments() - first), groupWork);
        }
    }

    private Pipeline matrixKernel(Tile tile) {
        return work.kernels()
                .getWithSubgroups(
                        scan.threads() / scan.shape().teams(),
                        scan.form() == RowForm.HALVES ? "top2/scan_matrix_halves" : "top2/scan_matrix_bytes",
                        scan.threads(),
                        scan.form().code(),
                        scan.depthQuads(),
                        scan.slots(),
                        scan.shape().stageRows(),
                        tile.queries(),
                        tile.bytes(),
                        scan.shape().queryTiles(),
                        flag(scan.holdsQueries()));
    }

    private Pipeline portableKernel() {
        return work.kernels()
                .get(
                        "top2/scan_portable",
                        scan.threads(),
                        scan.form().code(),
                        scan.depthQuads(),
                        scan.slots(),
                        scan.shape().stageRows(),
                        scan.shape().queryTiles(),
                        scan.chunkQuads());
    }
}

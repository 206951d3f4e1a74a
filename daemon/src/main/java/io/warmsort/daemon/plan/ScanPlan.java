package io.warmsort.daemon.plan;

import io.warmsort.daemon.job.DescriptorSet;
import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.SetPair;
import io.warmsort.daemon.plan.MatchDevice.Tile;
import io.warmsort.daemon.plan.MatchTuning.Shape;
import java.util.List;
import java.util.Optional;

/**
 * A scan kernel, fitted to a device and a width.
 *
 * @param tile empty for the portable kernel
 * @param rowTeam the invocations that convert one row together
 * @param depthBytes the size of a row in this form, with its padding
 */
public record ScanPlan(
        RowForm form, Optional<Tile> tile, Shape shape, int threads, int rowTeam, int depthBytes, int tileBits) {
    /** What kernels load at a time. */
    public static final int QUAD_BYTES = 16;

    private static final int PORTABLE_SLOTS = 16;
    private static final int DEPTH_STEP = 32;
    /** The bytes of query rows, summed over a subgroup's tiles, that its registers hold. */
    private static final int HELD_BYTES = 1024;
    /** Held queries need the loop along a row unrolled, and compilers choke on a long one. */
    private static final int MOST_HELD_STEPS = 16;
    /** lavapipe ends a kernel's loops after 65,535 rounds. */
    private static final int MOST_SEGMENT_STEPS = 1 << 12;
    /** The bytes of the next stage that an invocation's registers hold. */
    private static final int FETCHED_BYTES = 128;
    /** The invocations that share a row, where nothing forces another number. Together they load one cache line. */
    private static final int ROW_TEAM = 8;
    /** Above this harmonic mean of a pair's sizes, converting each row once repays a pass of its own. */
    private static final int MOST_DIRECT_ROWS = 1200;

    /** The matrix kernels that suit the job, the largest first, or else the portable one. */
    static List<ScanPlan> candidates(
            MatchDevice device, MatchTuning tuning, MatchSpec spec, RowForm form, List<SetPair> pairs) {
        List<ScanPlan> onMatrices = onMatrices(device, tuning, form, spec.width());
        var direct = onMatrices.stream()
                .filter(plan -> plan.shape().direct() && pairs.size() == 1)
                .filter(plan -> plan.suitsDirectly(device, spec, pairs.getFirst()))
                .toList();
        if (!direct.isEmpty()) {
            return direct;
        }
        var prepared =
                onMatrices.stream().filter(plan -> !plan.shape().direct()).toList();
        return prepared.isEmpty() ? List.of(portable(device, tuning.portableShape(), form, spec.width())) : prepared;
    }

    private static List<ScanPlan> onMatrices(MatchDevice device, MatchTuning tuning, RowForm form, int width) {
        boolean halves = form == RowForm.HALVES;
        Optional<Tile> tile = halves ? device.halfTile() : device.byteTile();
        if (tile.isEmpty()) {
            return List.of();
        }
        RowForm matrixForm = form == RowForm.BITS ? RowForm.BITS_AS_BYTES : form;
        List<Shape> shapes = halves ? tuning.halfShapes() : tuning.byteShapes();
        return shapes.stream()
                .map(shape -> fit(device, matrixForm, width, tile.get(), shape))
                .filter(plan -> plan.threads() <= device.mostGroupInvocations())
                .filter(plan -> stageBytes(plan.shape().stageRows(), plan.depthBytes()) <= device.sharedMemoryBytes())
                .toList();
    }

    private static ScanPlan portable(MatchDevice device, Shape shape, RowForm form, int width) {
        int depth = depth(form, width);
        int threads = shape.teams() * PORTABLE_SLOTS;
        return new ScanPlan(
                form, Optional.empty(), shape, threads, rowTeam(device, depth), depth, form.tileBits(width));
    }

    private boolean suitsDirectly(MatchDevice device, MatchSpec spec, SetPair pair) {
        long queries = pair.query().rows();
        long rows = pair.train().rows();
        return queries * rows > 0
                && 2 * queries * rows / (queries + rows) <= MOST_DIRECT_ROWS
                && holdsQueries()
                && stageTeam() <= device.subgroupSize()
                && regular(spec, pair.query())
                && regular(spec, pair.train());
    }

    /** Whether a set's raw rows are aligned to quads, and need no padding. */
    public boolean regular(MatchSpec spec, DescriptorSet set) {
        return (set.byteOffset() | spec.rowBytes()) % QUAD_BYTES == 0 && form.rowBytes(spec.width()) == depthBytes;
    }

    /** The invocations that bring one row into the matrix kernel's stage. All of them must have a row. */
    public int stageTeam() {
        return Math.max(rowTeam, threads / shape.stageRows());
    }

    private static int rowTeam(MatchDevice device, int depth) {
        return Integer.highestOneBit(Math.min(depth / QUAD_BYTES, Math.min(ROW_TEAM, device.subgroupSize())));
    }

    private static ScanPlan fit(MatchDevice device, RowForm form, int width, Tile tile, Shape wanted) {
        int depth = depth(form, width);
        int threads = Math.max(wanted.teams(), wanted.converters()) * device.subgroupSize();
        int queryTiles = Integer.highestOneBit(Math.clamp(HELD_BYTES / depth, 1, wanted.queryTiles()));
        int wholeTiles = Math.max(tile.slots(), tile.queries());
        int groupQueries = wanted.teams() * queryTiles * tile.queries();
        int stageRows = Math.max(wholeTiles, Math.min(wanted.stageRows(), Math.min(threads, groupQueries)));
        while (stageRows > wholeTiles
                && (stageRows * depth > threads * FETCHED_BYTES
                        || stageBytes(stageRows, depth) > device.sharedMemoryBytes())) {
            stageRows /= 2;
        }
        var shape = new Shape(wanted.teams(), queryTiles, stageRows, wanted.converters());
        return new ScanPlan(
                form, Optional.of(tile), shape, threads, rowTeam(device, depth), depth, form.tileBits(width));
    }

    private static int depth(RowForm form, int width) {
        return Math.ceilDiv(form.rowBytes(width), DEPTH_STEP) * DEPTH_STEP;
    }

    private static int stageBytes(int stageRows, int depth) {
        return stageRows * (depth + QUAD_BYTES + Integer.BYTES) + MatchPlan.EXTREMES_BYTES;
    }

    public int depthQuads() {
        return depthBytes / QUAD_BYTES;
    }

    /** The train rows in a tile. */
    public int slots() {
        return tile.map(Tile::slots).orElse(PORTABLE_SLOTS);
    }

    public int groupQueries() {
        return shape.teams() * shape.queryTiles() * tile.map(Tile::queries).orElse(1);
    }

    public boolean holdsQueries() {
        return steps() <= MOST_HELD_STEPS;
    }

    /** How much of their depth the portable kernel's rows bring into shared memory at a time, within 16 KiB. */
    public int chunkQuads() {
        return Math.min(4, Integer.lowestOneBit(depthQuads()));
    }

    /** The rows of a set once it is padded to whole work-groups and stages. */
    public long paddedRows(long rows) {
        long multiple = Math.max(groupQueries(), shape.stageRows());
        return Math.ceilDiv(rows, multiple) * multiple;
    }

    int mostSegmentRows(int trainRows) {
        // With f16 a slot is sometimes measured in full, and more often the fewer segments there are.
        int halfTiles = trainRows < 1024 * slots() ? 64 : 128;
        int tiles = form == RowForm.HALVES ? halfTiles : 1 << tileBits;
        return slots() * Math.min(tiles, Integer.highestOneBit(MOST_SEGMENT_STEPS / steps()));
    }

    private int steps() {
        return depthBytes / tile.map(Tile::bytes).orElse(QUAD_BYTES);
    }
}

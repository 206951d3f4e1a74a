package io.warmsort.daemon.plan;

import io.warmsort.daemon.plan.MatchDevice.Tile;
import io.warmsort.daemon.plan.MatchTuning.Shape;
import java.util.List;
import java.util.Optional;

/**
 * A scan kernel, fitted to a device and a width.
 *
 * @param tile empty for the portable kernel
 * @param depthBytes the size of a row in this form, with its padding
 */
public record ScanPlan(RowForm form, Optional<Tile> tile, Shape shape, int threads, int depthBytes, int tileBits) {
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
    /** With f16, a slot is sometimes measured in full, so it must be short. */
    private static final int MOST_HALF_SLOT_ROWS = 64;

    /** The matrix kernels that fit, the largest first, or else the portable one. */
    static List<ScanPlan> candidates(MatchDevice device, MatchTuning tuning, RowForm form, int width) {
        boolean halves = form == RowForm.HALVES;
        RowForm matrixForm = form == RowForm.BITS ? RowForm.BITS_AS_BYTES : form;
        var shapes = halves ? tuning.halfShapes() : tuning.byteShapes();
        var onMatrices = (halves ? device.halfTile() : device.byteTile())
                .stream()
                        .flatMap(tile -> shapes.stream().map(shape -> fit(device, matrixForm, width, tile, shape)))
                        .filter(plan -> plan.threads() <= device.mostGroupInvocations()
                                && stageBytes(plan.shape().stageRows(), plan.depthBytes())
                                        <= device.sharedMemoryBytes())
                        .toList();
        if (!onMatrices.isEmpty()) {
            return onMatrices;
        }
        Shape shape = tuning.portableShape();
        int threads = shape.teams() * PORTABLE_SLOTS;
        return List.of(new ScanPlan(form, Optional.empty(), shape, threads, depth(form, width), form.tileBits(width)));
    }

    private static ScanPlan fit(MatchDevice device, RowForm form, int width, Tile tile, Shape wanted) {
        int depth = depth(form, width);
        int threads = wanted.teams() * device.subgroupSize();
        int queryTiles = Integer.highestOneBit(Math.clamp(HELD_BYTES / depth, 1, wanted.queryTiles()));
        int stageRows = Math.min(wanted.stageRows(), threads);
        while (stageRows > tile.slots()
                && (stageRows * depth > threads * FETCHED_BYTES
                        || stageBytes(stageRows, depth) > device.sharedMemoryBytes())) {
            stageRows /= 2;
        }
        var shape = new Shape(wanted.teams(), queryTiles, stageRows);
        return new ScanPlan(form, Optional.of(tile), shape, threads, depth, form.tileBits(width));
    }

    private static int depth(RowForm form, int width) {
        return Math.ceilDiv(form.rowBytes(width), DEPTH_STEP) * DEPTH_STEP;
    }

    private static int stageBytes(int stageRows, int depth) {
        return stageRows * (depth + QUAD_BYTES + Integer.BYTES);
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

    int mostSegmentRows() {
        int tiles = form == RowForm.HALVES ? MOST_HALF_SLOT_ROWS : 1 << tileBits;
        return slots() * Math.min(tiles, Integer.highestOneBit(MOST_SEGMENT_STEPS / steps()));
    }

    private int steps() {
        return depthBytes / tile.map(Tile::bytes).orElse(QUAD_BYTES);
    }
}

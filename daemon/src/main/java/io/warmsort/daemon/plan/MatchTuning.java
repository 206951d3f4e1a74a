package io.warmsort.daemon.plan;

import java.util.List;
import java.util.stream.IntStream;

/**
 * The sizes that matching works in. None of them changes a result. All counts are powers of two.
 *
 * @param threads the size of every work-group but the matrix scan's
 * @param byteShapes for the matrix scan of bytes, the largest first
 * @param halfShapes likewise, of f16
 * @param portableShape whose teams are of 16 invocations, and whose tiles are single queries
 * @param wantedGroups the scan's work-groups that fill the device
 * @param entryLoads how many loads of entries an invocation makes before a query gets a larger team
 * @param crew the invocations of a subgroup that measure two f32 rows together
 * @param waveBytes the memory for the entries of the searches that run side by side
 * @param submissionWork the products of bytes, or work as slow, that go into one submission
 */
public record MatchTuning(
        int threads,
        List<Shape> byteShapes,
        List<Shape> halfShapes,
        Shape portableShape,
        int wantedGroups,
        int entryLoads,
        int crew,
        long waveBytes,
        long submissionWork) {
    /**
     * A work-group of the scan: {@code teams} subgroups, each with {@code queryTiles} tiles of queries, which meet
     * {@code stageRows} train rows at a time.
     *
     * @param converters the subgroups, those included, that convert raw rows on their way in; 0 if rows come prepared
     */
    public record Shape(int teams, int queryTiles, int stageRows, int converters) {
        /** Whether it reads raw rows. */
        public boolean direct() {
            return converters > 0;
        }
    }

    public static MatchTuning of(MatchDevice device) {
        int threads = Math.min(256, Integer.highestOneBit(device.mostGroupInvocations()));
        if (device.kind() == MatchDevice.Kind.SOFTWARE) {
            var shapes = List.of(new Shape(4, 1, 8, 0), new Shape(2, 1, 8, 4));
            return new MatchTuning(64, shapes, shapes, new Shape(4, 8, 128, 0), 16, 8, 2, 16 << 20, 1L << 30);
        }
        // A submission takes the slowest device of each kind a few tenths of a second.
        boolean fast =
                device.kind() == MatchDevice.Kind.DISCRETE && device.byteTile().isPresent();
        return new MatchTuning(
                threads,
                List.of(
                        new Shape(4, 4, 128, 0),
                        new Shape(4, 2, 128, 0),
                        new Shape(4, 2, 32, 4),
                        new Shape(4, 1, 64, 16)),
                List.of(new Shape(4, 2, 64, 0), new Shape(4, 2, 32, 4), new Shape(4, 1, 64, 16)),
                new Shape(threads / 16, 4, 64, 0),
                256,
                4,
                Math.min(4, device.subgroupSize()),
                128 << 20,
                fast ? 1L << 40 : 1L << 35);
    }

    /** Tunings that leave a job no choice of shape, and between them have every shape of this one. */
    public List<MatchTuning> eachShapeAlone() {
        return IntStream.range(0, Math.max(byteShapes.size(), halfShapes.size()))
                .mapToObj(i -> new MatchTuning(
                        threads,
                        List.of(byteShapes.get(i % byteShapes.size())),
                        List.of(halfShapes.get(i % halfShapes.size())),
                        portableShape,
                        wantedGroups,
                        entryLoads,
                        crew,
                        waveBytes,
                        submissionWork))
                .toList();
    }
}

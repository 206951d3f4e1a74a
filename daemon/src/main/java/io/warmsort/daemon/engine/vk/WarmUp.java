package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.engine.MatchEngine;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.DescriptorSet;
import io.warmsort.daemon.job.MatchFilter;
import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.Metric;
import io.warmsort.daemon.job.SetPair;
import io.warmsort.daemon.plan.MatchTuning;
import io.warmsort.ffi.DriverException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;

/** Compiles the kernels for descriptors 128 wide, in every shape of the tuning, and checks their results. */
final class WarmUp {
    private static final int WIDTH = 128;
    private static final int QUERIES = 24;
    private static final int ROWS = QUERIES + 150;

    private WarmUp() {}

    static void run(VulkanEngine engine, MatchEngine reference) {
        var random = new SplittableRandom(1);
        var bytes = new byte[ROWS * WIDTH];
        random.nextBytes(bytes);
        var whole = new float[bytes.length];
        for (int i = 0; i < whole.length; i++) {
            whole[i] = Byte.toUnsignedInt(bytes[i]);
        }
        check(engine, reference, DType.U8, Metric.L2, MemorySegment.ofArray(bytes));
        check(engine, reference, DType.U8, Metric.DOT, MemorySegment.ofArray(bytes));
        check(engine, reference, DType.F32, Metric.L2, MemorySegment.ofArray(whole));
        check(engine, reference, DType.F32, Metric.L2, MemorySegment.ofArray(nearTies(random)));
    }

    /**
     * Rows that f16 holds exactly, whose distances differ by less than their products' rounding. The filter then has
     * no margin but its bound on the device's arithmetic, and loses neighbours if that bound is wrong.
     */
    private static float[] nearTies(SplittableRandom random) {
        var rows = new float[ROWS * WIDTH];
        int clusterValues = QUERIES * WIDTH;
        for (int i = 0; i < rows.length; i++) {
            rows[i] = i < clusterValues
                    ? random.nextInt(1025, 2047) / 2048f
                    : rows[i % clusterValues] + random.nextInt(-1, 2) / 2048f;
        }
        return rows;
    }

    private static void check(
            VulkanEngine engine, MatchEngine reference, DType type, Metric metric, MemorySegment rows) {
        var spec = new MatchSpec(type, WIDTH, metric, false, Optional.of(new MatchFilter.Mutual()));
        int[] expected = results(reference, spec, rows);
        for (MatchTuning tuning : engine.tuning().eachShapeAlone()) {
            if (!Arrays.equals(expected, results(engine.retuned(tuning), spec, rows))) {
                throw new DriverException("the warm-up's %s match of %s rows is wrong".formatted(metric, type), false);
            }
        }
    }

    private static int[] results(MatchEngine engine, MatchSpec spec, MemorySegment rows) {
        var pairs = List.of(new SetPair(
                new DescriptorSet("query", 0, QUERIES),
                new DescriptorSet("train", (long) QUERIES * spec.rowBytes(), ROWS - QUERIES)));
        int partBytes = QUERIES * MatchEngine.RESULT_BYTES;
        var results = new int[3 * partBytes / Integer.BYTES];
        var all = MemorySegment.ofArray(results);
        var neighbors = new MatchEngine.Neighbors(all, all.asSlice(partBytes));
        var output = new MatchEngine.Output(Optional.of(neighbors), all.asSlice(2L * partBytes));
        try (var stored = engine.allocate(rows.byteSize());
                var scratch = engine.allocate(engine.scratchBytes(spec, pairs))) {
            stored.write(0, rows);
            engine.match(spec, pairs, stored, stored, scratch, output, Cancellation.NEVER);
        }
        return results;
    }
}

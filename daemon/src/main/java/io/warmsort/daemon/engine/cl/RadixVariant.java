package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.plan.RadixTuning;
import io.warmsort.ffi.opencl.ClDevice;
import java.util.List;
import java.util.stream.Collectors;

/**
 * One way to build the radix kernels.
 *
 * @param ptx whether work-group reductions use NVIDIA's instructions
 */
record RadixVariant(int keyBytes, RadixTuning tuning, boolean ptx) {
    private static final int FIRST_GENERATION_WITH_REDUX = 8;

    /** The fastest first. NVIDIA's driver reports less local memory than it grants, so only a trial can tell. */
    static List<RadixVariant> candidates(ClDevice device, int keyBytes) {
        var portable = new RadixVariant(keyBytes, RadixTuning.portable(keyBytes), false);
        if (device.nvidiaGeneration().orElse(0) < FIRST_GENERATION_WITH_REDUX) {
            return List.of(portable);
        }
        return List.of(
                new RadixVariant(keyBytes, RadixTuning.large(keyBytes), true),
                new RadixVariant(keyBytes, portable.tuning(), true),
                portable);
    }

    String source() {
        List<Integer> leafThreads = tuning.leafThreads();
        var source = new KernelSource(keyBytes)
                .define("RUN", RadixTuning.RUN)
                .define("MOST_THREADS", tuning.mostThreads())
                .define("PLAN_THREADS", leafThreads.getLast())
                .define("COUNT_THREADS", tuning.countThreads())
                .define("COUNT_ITEMS", tuning.countItems())
                .define("COUNTER_BITS", tuning.counterBits())
                .define("LEAST_DIGIT_BITS", RadixTuning.LEAST_DIGIT_BITS)
                .define("SCATTER_THREADS", tuning.scatterThreads())
                .define("SCATTER_ITEMS", tuning.scatterItems())
                .define("LEAF_CLASSES", leafThreads.size())
                .define(
                        "LEAF_THREADS",
                        leafThreads.stream().map(String::valueOf).collect(Collectors.joining(",")))
                .define("LEAF_TARGET", tuning.leafTarget())
                .define("FILL_ITEMS", RadixWorkspace.FILL_ITEMS)
                .define("SEGMENT_BYTES", RadixWorkspace.SEGMENT_BYTES)
                .define("FILL_BYTES", RadixWorkspace.FILL_BYTES)
                .include("thread.cl", ptx ? "group_nvidia.cl" : "group_portable.cl")
                .include("line.cl", "tile_merge.cl", "tile_sort.cl")
                .include("radix/work.cl", "radix/digit.cl", "radix/enlist.cl")
                .include("radix/plan.cl", "radix/count.cl", "radix/route.cl", "radix/scatter.cl", "radix/finish.cl");
        for (int i = 0; i < leafThreads.size(); i++) {
            source.line("LEAF_KERNEL(" + i + ", " + leafThreads.get(i) + ")");
        }
        return source.toString();
    }
}

package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.plan.ItemFormat;
import io.warmsort.daemon.plan.SortTuning;
import io.warmsort.ffi.opencl.ClDevice;
import java.util.List;
import java.util.Set;

/**
 * One way to build the kernels.
 *
 * @param ptx whether to use NVIDIA's instructions and compiler options
 */
record Variant(ItemFormat format, SortTuning tuning, boolean ptx) {
    private static final int FIRST_GENERATION_WITH_REDUX = 8;

    private static final Set<Family> LEAN_FAMILIES =
            Set.of(Family.LEAVES, Family.COLLECTING, Family.SAMPLE_MERGE, Family.MERGE);

    /** If set, an NVIDIA GPU gets the kernels that any other does. */
    private static final String PORTABLE_VARIABLE = "WARMSORT_PORTABLE_KERNELS";

    /** The fastest first. NVIDIA's driver reports less local memory than it grants, so only a trial can tell. */
    static List<Variant> candidates(ClDevice device, ItemFormat format) {
        var portable = new Variant(format, SortTuning.portable(format), false);
        if (System.getenv(PORTABLE_VARIABLE) != null
                || device.nvidiaGeneration().orElse(0) < FIRST_GENERATION_WITH_REDUX) {
            return List.of(portable);
        }
        return List.of(
                new Variant(format, SortTuning.large(format), true),
                new Variant(format, portable.tuning(), true),
                portable);
    }

    String options(Family family) {
        // Drivers print a count of warnings on stderr, such as of loops that they chose not to unroll.
        String options = "-cl-std=CL1.2 -w";
        return ptx ? options + " -cl-nv-maxrregcount=" + mostRegisters(family) : options;
    }

    /** Left alone, NVIDIA's compiler takes so many that too few groups fit a unit to keep the memory busy. */
    private int mostRegisters(Family family) {
        if (!LEAN_FAMILIES.contains(family)) {
            return 64;
        }
        boolean twoWindows = family == Family.COLLECTING && tuning.collectWindows() == 2;
        return switch (format.localBytes()) {
            case 4 -> twoWindows ? 40 : 32;
            case 8 -> twoWindows ? 64 : 40;
            default -> 64;
        };
    }

    String source(Family family) {
        var source = new KernelSource(format)
                // A required size would override the limit on registers.
                .define("GROUP_SIZE(threads)", ptx ? "" : "__attribute__((reqd_work_group_size(threads, 1, 1)))")
                .define("RUN", family == Family.COLLECTING ? tuning.collectRun() : SortTuning.RUN)
                .define("SHORT_ROW", Leaves.SHORT_ROW)
                .define("PLAIN_THREADS", Kernels.PLAIN_THREADS)
                .define("MOST_THREADS", tuning.mostThreads())
                .include("thread.cl", "rows.cl", "io.cl", ptx ? "group_nvidia.cl" : "group_portable.cl")
                .include("line.cl", "tile_merge.cl", "tile_bins.cl", "tile_spread.cl", "tile_sort.cl");
        switch (family) {
            case LEAVES -> Leaves.addTo(source, tuning);
            case SPLITTING -> RadixSort.addSplitting(source, tuning);
            case COLLECTING -> RadixSort.addCollecting(source, tuning);
            case COUNTING -> CountingSort.addTo(source, tuning);
            case SAMPLE_MERGE -> SampleMerge.addTo(source, tuning);
            case MERGE -> MergeSort.addTo(source, tuning);
            case BITONIC -> BitonicSort.addTo(source, format);
            case ODD_EVEN -> OddEvenSort.addTo(source);
            case SELECTION -> Selection.addTo(source, tuning);
            case LAYOUT -> source.include("layout.cl", "network_step.cl");
        }
        return source.toString();
    }
}

package io.warmsort.daemon.plan;

import io.warmsort.daemon.job.SortSpec;

/** Whether a GPU would finish a job sooner than the CPU engine. */
public enum GpuGain {
    NONE,
    /** Only one that is warm already. */
    IF_WARM,
    /** Even after starting its driver and building its kernels, which takes about a second. */
    EVEN_COLD;

    public static GpuGain ofSort(SortSpec spec) {
        return of((double) spec.rows().keys(), 0x1p14, spec.stable() ? 0x1p24 : 0x1p26);
    }

    /** For a search that compares so many pairs of components. */
    public static GpuGain ofMatch(double comparisons) {
        return of(comparisons, 0x1p19, 0x1p32);
    }

    /** A job on a device buffer goes to the device however small it is. */
    public GpuGain withInputOnDevice(boolean onDevice) {
        return onDevice && this == NONE ? IF_WARM : this;
    }

    private static GpuGain of(double work, double warm, double cold) {
        return work >= cold ? EVEN_COLD : work >= warm ? IF_WARM : NONE;
    }
}

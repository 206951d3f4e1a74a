package io.warmsort.bench;

import java.util.Locale;

/** The programs that the benchmark knows. */
public enum Entrant {
    WARMSORT,
    CUB,
    CUB_MERGE,
    CUB_SEGMENTED,
    CUPY,
    CUPY_PINNED,
    NUMPY,
    ARRAYS_SORT,
    TORCH,
    // From here on: warmsort, held to one way of sorting.
    RADIX,
    MERGE,
    OPENCL_BITONIC,
    VULKAN_BITONIC,
    VULKAN_STEPWISE,
    ODD_EVEN,
    BUBBLE,
    CPU;

    public boolean isOurs() {
        return this == WARMSORT || compareTo(RADIX) >= 0;
    }

    public boolean isCub() {
        return this == CUB || this == CUB_MERGE || this == CUB_SEGMENTED;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

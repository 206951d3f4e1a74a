package io.warmsort.daemon.job;

import java.util.Locale;
import java.util.Set;

/** A way to sort. */
public enum Algorithm {
    RADIX,
    MERGE,
    BITONIC,
    ODD_EVEN,
    BUBBLE,
    /** The CPU engine's only one. */
    ARRAYS_SORT;

    public Set<EngineKind> engines() {
        return switch (this) {
            case RADIX, MERGE, ODD_EVEN -> Set.of(EngineKind.OPENCL);
            case BITONIC -> Set.of(EngineKind.OPENCL, EngineKind.VULKAN);
            case BUBBLE -> Set.of(EngineKind.VULKAN);
            case ARRAYS_SORT -> Set.of(EngineKind.CPU);
        };
    }

    /** The quadratic algorithms refuse longer rows. */
    public long longestRow() {
        return switch (this) {
            case ODD_EVEN -> 32_768;
            case BUBBLE -> 1024;
            default -> Long.MAX_VALUE;
        };
    }

    @Override
    public String toString() {
        return this == ARRAYS_SORT
                ? "Arrays.sort"
                : name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

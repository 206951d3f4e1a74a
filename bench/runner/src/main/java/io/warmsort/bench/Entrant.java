package io.warmsort.bench;

import java.util.Locale;

/** The programs that the benchmark knows. */
public enum Entrant {
    WARMSORT,
    CUB,
    CUPY,
    CUPY_PINNED,
    NUMPY,
    ARRAYS_SORT,
    TORCH;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

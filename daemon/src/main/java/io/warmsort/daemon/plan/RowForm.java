package io.warmsort.daemon.plan;

import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.Metric;
import java.util.List;

/** How the scan sees a descriptor. */
public enum RowForm {
    /** A byte for each component. */
    BYTES(0),
    /** Bits as they came, for counting. */
    BITS(1),
    /** A byte for each bit, for matrix units. */
    BITS_AS_BYTES(2),
    /** An f16 for each component. Its scores only choose the rows to measure exactly. */
    HALVES(3);

    private static final int LARGEST_TERM = 255 * 255;

    private final int code;

    RowForm(int code) {
        this.code = code;
    }

    /** Its number in the kernels. */
    public int code() {
        return code;
    }

    /**
     * The forms that a job may take, the fastest first. Each but the last holds only some values. {@link #BITS} stands
     * for both forms of bits, between which the device decides.
     */
    public static List<RowForm> candidates(MatchSpec spec) {
        if (spec.metric() == Metric.HAMMING) {
            return List.of(BITS);
        }
        if (spec.type() == DType.U8 || spec.metric() == Metric.DOT) {
            return List.of(BYTES);
        }
        boolean wholeSumsAreExact = spec.fp64() || spec.width() * LARGEST_TERM <= 1 << 24;
        return wholeSumsAreExact ? List.of(BYTES, HALVES) : List.of(HALVES);
    }

    int rowBytes(int width) {
        return switch (this) {
            case BYTES, BITS -> width;
            case BITS_AS_BYTES -> Byte.SIZE * width;
            case HALVES -> Short.BYTES * width;
        };
    }

    /** The bits of a word that a signed score leaves for a tile number. */
    int tileBits(int width) {
        int largestScore = this == BYTES ? width * LARGEST_TERM : 0;
        return Math.min(Byte.SIZE, Integer.numberOfLeadingZeros(largestScore + 1) - 1);
    }
}

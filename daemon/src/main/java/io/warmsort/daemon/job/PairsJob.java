package io.warmsort.daemon.job;

/** Matches a list of pairs of descriptor sets, which lie end to end in one array. */
public record PairsJob(Input descriptors, Input setOffsets, Input pairs, MatchSettings settings) {
    public static final int MOST_SETS = 1 << 22;

    public PairsJob {
        if (setOffsets.type() != DType.I64 || setOffsets.shape().size() != 1 || setOffsets.count() == 0) {
            throw misshapen(setOffsets, "i64 of shape [sets + 1]");
        }
        if (setOffsets.count() - 1 > MOST_SETS) {
            throw JobException.invalid(
                    setOffsets.field(),
                    "set_offsets has %d sets, but may have %d".formatted(setOffsets.count() - 1, MOST_SETS));
        }
        if (setOffsets.source() instanceof Input.Streamed) {
            throw JobException.invalid(
                    setOffsets.field(), "set_offsets is streamed, but must be in the header or in a buffer");
        }
        if (pairs.type() != DType.U32
                || pairs.shape().size() != 2
                || pairs.shape().getLast() != 2) {
            throw misshapen(pairs, "u32 of shape [pairs, 2]");
        }
    }

    private static JobException misshapen(Input input, String wanted) {
        return JobException.invalid(
                input.field(),
                "%s is %s of shape %s, but must be %s".formatted(input.field(), input.type(), input.shape(), wanted));
    }
}

package io.warmsort.daemon.job;

/** Matches a list of pairs of descriptor sets, which lie end to end in one array. */
public record PairsJob(Input descriptors, Input setOffsets, Input pairs, MatchSettings settings) {
    private static final int MOST_SETS = 1 << 22;

    public PairsJob {
        Offsets.requireShape(setOffsets, "sets", MOST_SETS);
        if (setOffsets.source() instanceof Input.Streamed) {
            throw JobException.invalid(
                    setOffsets.field(), "set_offsets is streamed, but must be in the header or in a buffer");
        }
        if (pairs.type() != DType.U32
                || pairs.shape().size() != 2
                || pairs.shape().getLast() != 2) {
            throw pairs.misshapen("u32 of shape [pairs, 2]");
        }
    }
}

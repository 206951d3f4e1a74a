package io.warmsort.client;

import org.jspecify.annotations.Nullable;

/** What to sort and what to return, for arrays in this process. Each method returns a changed copy. */
public final class SortJob {
    final Array keys;
    final @Nullable Array values;
    final @Nullable Array segmentOffsets;
    final @Nullable DType indexType;
    final boolean omitKeys;

    private SortJob(
            Array keys,
            @Nullable Array values,
            @Nullable Array segmentOffsets,
            @Nullable DType indexType,
            boolean omitKeys) {
        this.keys = keys;
        this.values = values;
        this.segmentOffsets = segmentOffsets;
        this.indexType = indexType;
        this.omitKeys = omitKeys;
    }

    public static SortJob of(Array keys) {
        return new SortJob(keys, null, null, null, false);
    }

    /** Moves these with their keys. Their shape starts with the keys' shape; further axes make wider values. */
    public SortJob values(Array values) {
        return new SortJob(keys, values, segmentOffsets, indexType, omitKeys);
    }

    /** Sorts ragged rows of flat keys, each by itself. The offsets are i64, and run from 0 to the number of keys. */
    public SortJob segments(Array offsets) {
        return new SortJob(keys, values, offsets, indexType, omitKeys);
    }

    /** Also returns each key's index within its row, as i64, i32 or u32. */
    public SortJob indices(DType type) {
        return new SortJob(keys, values, segmentOffsets, type, omitKeys);
    }

    /** Returns only the indices or values. */
    public SortJob omitKeys() {
        return new SortJob(keys, values, segmentOffsets, indexType, true);
    }
}

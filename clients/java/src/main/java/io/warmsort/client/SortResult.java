package io.warmsort.client;

import java.util.Map;

/** What a sort returned to this process. Asking for a part that it lacks throws {@link IllegalStateException}. */
public final class SortResult {
    private final Map<SortPart, Array> parts;
    private final JobStats stats;

    SortResult(Map<SortPart, Array> parts, JobStats stats) {
        this.parts = parts;
        this.stats = stats;
    }

    public Array keys() {
        return get(SortPart.KEYS);
    }

    public Array values() {
        return get(SortPart.VALUES);
    }

    /** Each key's index within its row. */
    public Array indices() {
        return get(SortPart.INDICES);
    }

    /** Where the rows start, for a job with both segments and a limit. */
    public Array segmentOffsets() {
        return get(SortPart.SEGMENT_OFFSETS);
    }

    public JobStats stats() {
        return stats;
    }

    private Array get(SortPart part) {
        Array array = parts.get(part);
        if (array == null) {
            throw new IllegalStateException("the job returned " + parts.keySet() + ", and no " + part);
        }
        return array;
    }
}

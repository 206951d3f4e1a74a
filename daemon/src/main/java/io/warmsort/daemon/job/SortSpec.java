package io.warmsort.daemon.job;

/**
 * What a sort must give, on any engine. Every output has the layout of {@link #outputRows}.
 *
 * @param limit how many of each sorted row to keep; {@link #ALL} for no limit
 * @param writesKeys false if only indices or values are wanted
 * @param indexBytes 4 or 8, or 0 for no indices
 * @param valueBytes the width of the value beside each key, or 0 for none
 */
public record SortSpec(
        DType type,
        boolean descending,
        Nans nans,
        Rows rows,
        long limit,
        boolean writesKeys,
        int indexBytes,
        long valueBytes) {
    public static final long ALL = Long.MAX_VALUE;

    /** One row of keys alone, with NaNs last. */
    public static SortSpec ofKeys(DType type, boolean descending, long count) {
        return new SortSpec(type, descending, Nans.LAST, Rows.one(count), ALL, true, 0, 0);
    }

    /** Whether ties keep their order. Then -0.0 ties with 0.0 and all NaNs tie, though each keeps its own bits. */
    public boolean stable() {
        return indexBytes > 0 || valueBytes > 0;
    }

    /** Whether the keys must be searched for a NaN: the job rejects them, and their type has them. */
    public boolean rejectsNans() {
        return nans == Nans.REJECT && (type.kind() == DType.Kind.FLOAT || type.kind() == DType.Kind.TIME);
    }

    /** Whether some row is cut short. */
    public boolean limited() {
        return limit < rows.longest();
    }

    public Rows outputRows() {
        return rows.cutTo(limit);
    }

    /** Whether the sorted keys may take the input's own storage. */
    public boolean allowsInPlace() {
        return !stable() && !limited();
    }
}

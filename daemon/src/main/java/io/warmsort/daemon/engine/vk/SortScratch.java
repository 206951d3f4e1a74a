package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.job.SortSpec;

/**
 * Where a sort's parts lie in its scratch memory: a tally, three tables for ragged rows, and the items.
 *
 * @param packs false if the keys themselves are the items, and are sorted in the output
 */
record SortScratch(SortSpec spec, boolean packs) {
    static final int TALLY = 0;
    private static final int ALIGNMENT = 256;

    static SortScratch of(SortSpec spec, boolean stepwise) {
        boolean strided = spec.rows().inner() > 1;
        boolean plain = spec.writesKeys() && spec.allowsInPlace() && spec.type().bytes() >= Integer.BYTES;
        return new SortScratch(spec, !plain || strided || stepwise);
    }

    int itemWords() {
        return Math.ceilDiv(spec.type().bytes(), Integer.BYTES) + (spec.stable() ? 1 : 0);
    }

    int itemBytes() {
        return itemWords() * Integer.BYTES;
    }

    long starts() {
        return ALIGNMENT;
    }

    long outputStarts() {
        return spec.limited() ? starts() + tableBytes() : starts();
    }

    long rowList() {
        return outputStarts() + tableBytes();
    }

    long items() {
        return rowList() + tableBytes();
    }

    long bytes() {
        return items() + (packs ? spec.rows().keys() * itemBytes() : 0);
    }

    private long tableBytes() {
        long entries = spec.rows() instanceof Rows.Ragged ragged ? ragged.rows() + 1 : 0;
        return Math.ceilDiv(entries * Integer.BYTES, ALIGNMENT) * ALIGNMENT;
    }
}

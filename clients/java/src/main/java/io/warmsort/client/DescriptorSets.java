package io.warmsort.client;

import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Numbered sets of descriptors, such as one for each image, that stay on the server until closed. */
public final class DescriptorSets implements AutoCloseable {
    private final DeviceArray rows;
    private final long[] offsets;

    /** The offsets are the row at which each set starts, and last the number of rows. */
    DescriptorSets(DeviceArray rows, long[] offsets) {
        this.rows = rows;
        this.offsets = offsets;
    }

    public int count() {
        return offsets.length - 1;
    }

    /** One set's [rows, width] descriptors: a view to upload into, or to match by itself. */
    public DeviceArray get(int set) {
        Objects.checkIndex(set, count());
        return rows.slice(offsets[set], offsets[set + 1]);
    }

    long rowCount(int set) {
        return offsets[set + 1] - offsets[set];
    }

    List<Transfers.Piece> pairWith(List<Array> sets) {
        return IntStream.range(0, count())
                .mapToObj(set -> get(set).pairWith(sets.get(set), "set " + set))
                .toList();
    }

    DeviceArray rows() {
        return rows;
    }

    Array offsets() {
        return Array.of(offsets);
    }

    @Override
    public void close() {
        rows.close();
    }
}

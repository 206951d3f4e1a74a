package io.warmsort.bench.match;

import io.warmsort.bench.Cell;

/** A job on the pairs of an album. */
interface AlbumCell extends Cell {
    Album album();

    @Override
    default long inputBytes() {
        return album().inputBytes();
    }

    @Override
    default long outputBytes() {
        return album().outputBytes();
    }
}

package io.warmsort.bench;

import java.lang.foreign.Arena;
import java.util.List;

/** Where every contender finds the current input and leaves its result. */
public record Exchange(SharedMemory input, SharedMemory output) {
    /** Large enough for each of the cells. */
    public static Exchange forCells(List<? extends Cell> cells, Arena arena) {
        return new Exchange(
                SharedMemory.allocate(
                        cells.stream().mapToLong(Cell::inputBytes).max().orElseThrow(), arena),
                SharedMemory.allocate(
                        cells.stream().mapToLong(Cell::outputBytes).max().orElseThrow(), arena));
    }
}

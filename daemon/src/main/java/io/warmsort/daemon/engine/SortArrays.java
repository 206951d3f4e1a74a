package io.warmsort.daemon.engine;

import io.warmsort.daemon.memory.Storage;

/**
 * The memory of one sort, each array at the start of its storage. An array that the job lacks may be any storage of
 * the engine, and is not touched. Otherwise all differ, but for {@code keys} and {@code sortedKeys} where the job
 * {@linkplain io.warmsort.daemon.job.SortSpec#allowsInPlace allows it}; a failure then leaves those keys undefined.
 */
public record SortArrays(
        Storage keys, Storage values, Storage sortedKeys, Storage indices, Storage sortedValues, Storage scratch) {
    public static SortArrays ofKeys(Storage keys, Storage sortedKeys, Storage scratch) {
        return new SortArrays(keys, scratch, sortedKeys, scratch, scratch, scratch);
    }
}

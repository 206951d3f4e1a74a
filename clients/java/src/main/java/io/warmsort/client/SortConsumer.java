package io.warmsort.client;

/** Takes a sort's results as they arrive, on the thread that asked for them. */
@FunctionalInterface
public interface SortConsumer<E extends Exception> {
    /** Announces one array. Its elements then go to the consumer that this returns. */
    ChunkConsumer<E> begin(SortPart part, DType dtype, long[] shape) throws E;
}

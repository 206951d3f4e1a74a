package io.warmsort.client;

/** Takes each pair's result, on the thread that asked for them. Throwing cancels the pairs that remain. */
@FunctionalInterface
public interface PairConsumer<E extends Exception> {
    /** The sets of the pair at position {@code pair} in the list are {@code pairs[2 * pair]} and {@code pairs[2 * pair + 1]} */
    void accept(int pair, MatchResult result) throws E;
}

package io.warmsort.daemon.schedule;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/** Makes each item on a second thread while the item before it is consumed on this one. */
final class Relay {
    private Relay() {}

    /**
     * Runs until the producer has no more, or either side throws. Even then the producer has stopped when this
     * returns, so what it used can be freed.
     *
     * @param slots two places, which the items are made in by turns
     */
    static <S, T> void run(List<S> slots, Function<S, Optional<T>> producer, Consumer<T> consumer) {
        try (ExecutorService thread = Executors.newSingleThreadExecutor(
                Thread.ofPlatform().name("warmsort-relay").daemon().factory())) {
            Optional<T> item = producer.apply(slots.getFirst());
            for (int turn = 1; item.isPresent(); turn ^= 1) {
                S slot = slots.get(turn);
                var next = CompletableFuture.supplyAsync(() -> producer.apply(slot), thread);
                consumer.accept(item.get());
                item = next.join();
            }
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}

package io.warmsort.bench;

import java.util.Optional;

/** An entrant that is running on this host. */
public interface Contender extends AutoCloseable {
    /** Its version and device. Waits for it to start, and throws, with the reason, if this host cannot run it. */
    String describe();

    /** Gets ready for a cell whose input lies in the exchange. Empty if it has no such job. */
    Optional<Trial> load(Cell cell, Timing timing);

    @Override
    default void close() {}
}

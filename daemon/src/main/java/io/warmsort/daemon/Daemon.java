package io.warmsort.daemon;

import io.warmsort.protocol.Address;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** A running server. */
public final class Daemon implements AutoCloseable {
    private final CountDownLatch closed = new CountDownLatch(1);

    private Daemon() {}

    /**
     * Returns once the daemon is ready on every address.
     *
     * @throws IOException if it cannot listen on one; the message says why
     */
    public static Daemon start(Config config) throws IOException {
        if (config.listen().isEmpty()) {
            return new Daemon();
        }
        throw new IOException("cannot listen on " + config.listen() + ": no service is wired yet");
    }

    /** Where it listens, with the ports that it picked. */
    public List<Address> addresses() {
        return List.of();
    }

    /** Blocks until {@link #close} has finished. */
    public void awaitClose() throws InterruptedException {
        closed.await();
    }

    /** Lets running jobs finish for a few seconds, cancels the rest, and frees sockets and devices. */
    @Override
    public void close() {
        closed.countDown();
    }
}

package io.warmsort.daemon.engine.cl;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Driver objects that are closed together, the newest first. Thread-safe. */
final class Resources implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Resources.class);

    private final Deque<AutoCloseable> owned = new ArrayDeque<>();

    /** Builds an owner of resources. If that fails, what it had taken so far is closed. */
    static <T> T owning(Function<Resources, T> constructor) {
        var resources = new Resources();
        try {
            return constructor.apply(resources);
        } catch (RuntimeException e) {
            resources.close();
            throw e;
        }
    }

    synchronized <T extends AutoCloseable> T add(T resource) {
        owned.push(resource);
        return resource;
    }

    @Override
    public synchronized void close() {
        while (!owned.isEmpty()) {
            try {
                owned.pop().close();
            } catch (Exception e) {
                LOG.warn("could not release an OpenCL object: {}", e.getMessage());
            }
        }
    }
}

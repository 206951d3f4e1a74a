package io.warmsort.daemon.engine.vk;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a device's compiled kernels from one process to the next. Without it they are only compiled again, so no
 * failure here is an error. It is gzipped for the checksum, since drivers trust what they are given.
 */
record PipelineCacheFile(Path path) {
    private static final Logger LOG = LoggerFactory.getLogger(PipelineCacheFile.class);

    static PipelineCacheFile of(UUID device) {
        Path caches = Optional.ofNullable(System.getenv("XDG_CACHE_HOME"))
                .map(Path::of)
                .filter(Path::isAbsolute)
                .orElse(Path.of(System.getProperty("user.home"), ".cache"));
        return new PipelineCacheFile(caches.resolve("warmsort", "pipelines-" + device + ".gz"));
    }

    byte[] read() {
        try (var file = Files.newInputStream(path);
                var data = new GZIPInputStream(file)) {
            return data.readAllBytes();
        } catch (IOException e) {
            LOG.debug("no pipeline cache was read from {}: {}", path, e.toString());
            return new byte[0];
        }
    }

    void write(byte[] cache) {
        // The JVM gives a user with no account the home folder "?".
        if (!path.isAbsolute()) {
            return;
        }
        try {
            Path draft = Files.createTempFile(Files.createDirectories(path.getParent()), "pipelines", ".part");
            try {
                try (var data = new GZIPOutputStream(Files.newOutputStream(draft))) {
                    data.write(cache);
                }
                Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            LOG.debug("no pipeline cache was written to {}: {}", path, e.toString());
        }
    }
}

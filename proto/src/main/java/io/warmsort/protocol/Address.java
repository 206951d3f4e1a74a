package io.warmsort.protocol;

import com.google.common.net.HostAndPort;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;

/** Where a daemon listens. */
public sealed interface Address {
    /**
     * Reads {@code unix:PATH} or {@code HOST:PORT}.
     *
     * @throws IllegalArgumentException if the text is neither
     */
    static Address parse(String text) {
        if (text.startsWith(Unix.SCHEME) && text.length() > Unix.SCHEME.length()) {
            return new Unix(Path.of(text.substring(Unix.SCHEME.length())));
        }
        String complaint = "'" + text + "' is not an address: write unix:PATH or HOST:PORT";
        HostAndPort parsed;
        try {
            parsed = HostAndPort.fromString(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(complaint, e);
        }
        if (!parsed.hasPort() || parsed.getHost().isEmpty()) {
            throw new IllegalArgumentException(complaint);
        }
        return new Tcp(parsed.getHost(), parsed.getPort());
    }

    /** A Unix socket. */
    record Unix(Path path) implements Address {
        private static final String SCHEME = "unix:";
        private static final int LONGEST_PATH = 107;

        public Unix {
            if (path.toString().getBytes(StandardCharsets.UTF_8).length > LONGEST_PATH) {
                throw new IllegalArgumentException(
                        "the socket path " + path + " is longer than the " + LONGEST_PATH + " bytes that Linux allows");
            }
        }

        @Override
        public String toString() {
            return SCHEME + path;
        }
    }

    /** A TCP port. A daemon given port 0 picks a free one. */
    record Tcp(String host, int port) implements Address {
        @Override
        public String toString() {
            return HostAndPort.fromParts(host, port).toString();
        }
    }

    /** A server in this process, reached by gRPC's in-process transport under this name. It has no socket. */
    record InProcess(String name) implements Address {
        @Override
        public String toString() {
            return "this process";
        }
    }
}

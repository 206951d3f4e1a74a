package io.warmsort.client;

import io.warmsort.protocol.Address;
import io.warmsort.protocol.DefaultSockets;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.util.Map;
import java.util.Optional;

/** Finds the daemon when the caller names none. */
final class Discovery {
    static final String VARIABLE = "WARMSORT_ADDRESS";

    private Discovery() {}

    static Optional<Address> find(Map<String, String> environment) {
        String given = environment.getOrDefault(VARIABLE, "");
        if (!given.isEmpty()) {
            return Optional.of(Address.parse(given));
        }
        return DefaultSockets.candidates(environment).stream()
                .filter(Discovery::isListening)
                .findFirst()
                .map(Address.class::cast);
    }

    /** A socket that a dead daemon left behind is no daemon. One that denies permission is an error. */
    private static boolean isListening(Address.Unix socket) {
        if (Files.notExists(socket.path())) {
            return false;
        }
        try {
            SocketChannel.open(UnixDomainSocketAddress.of(socket.path())).close();
            return true;
        } catch (ConnectException refused) {
            return false;
        } catch (IOException e) {
            throw new WarmsortException(
                    WarmsortException.Reason.UNREACHABLE, WarmsortException.noAnswer(socket, e.getMessage()), e);
        }
    }
}

package io.warmsort.cli;

import io.warmsort.client.Warmsort;
import io.warmsort.protocol.Address;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which server a command talks to. */
public class AddressOption {
    @Option(
            names = "--address",
            paramLabel = "ADDR",
            description = "The daemon: unix:PATH or HOST:PORT. Default: WARMSORT_ADDRESS, then the default socket,"
                    + " then a server inside this process.")
    private @Nullable Address address;

    final Optional<Address> givenAddress() {
        return Optional.ofNullable(address);
    }

    /** Connects to the daemon or, if none is given or listening, to a server inside this process. */
    public final Link connect() throws IOException {
        Optional<Address> daemon = givenAddress().or(Warmsort::findDaemon);
        return daemon.isPresent() ? Link.to(daemon.get()) : Link.inProcess();
    }
}

package io.warmsort.cli;

import io.warmsort.daemon.Config;
import io.warmsort.daemon.Daemon;
import io.warmsort.protocol.Address;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Warms up this host's devices and serves jobs until it is stopped.",
        footer = {"%nExample:", "  warmsort serve --device-memory 8G"})
final class ServeCommand implements Callable<Integer> {
    @Option(
            names = "--listen",
            paramLabel = "ADDR",
            description = "unix:PATH or a loopback HOST:PORT; may be repeated."
                    + " Default: warmsort/warmsort.sock under XDG_RUNTIME_DIR, or else under /run.")
    private List<Address> listen = new ArrayList<>();

    @Option(
            names = "--device-memory",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "How much of each device's memory to use, such as 8G. Default: most of it.")
    private @Nullable Long deviceMemory;

    @Option(
            names = "--host-memory",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "How much host memory to use for arrays. Default: most of it.")
    private @Nullable Long hostMemory;

    @Override
    public Integer call() throws IOException, InterruptedException {
        Daemon daemon = Daemon.start(Config.serving(listen, optional(deviceMemory), optional(hostMemory)));
        Runtime.getRuntime().addShutdownHook(new Thread(daemon::close, "warmsort-shutdown"));
        daemon.addresses().forEach(address -> System.out.println("listening on " + address));
        daemon.awaitClose();
        return 0;
    }

    private static OptionalLong optional(@Nullable Long bytes) {
        return bytes == null ? OptionalLong.empty() : OptionalLong.of(bytes);
    }
}

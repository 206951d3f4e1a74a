package io.warmsort.cli;

import io.warmsort.bench.Service;
import io.warmsort.bench.Size;
import io.warmsort.bench.soak.Menu;
import io.warmsort.bench.soak.Soak;
import io.warmsort.bench.soak.Vitals;
import io.warmsort.client.Engine;
import io.warmsort.client.ServerInfo;
import io.warmsort.client.Warmsort;
import io.warmsort.workloads.KeyType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

@Command(
        name = "soak",
        description =
                "Starts a daemon and lets many clients loose on it, some of which are cancelled, killed or stalled."
                        + " Fails on a wrong result, a crash or a leak.",
        footer = {"%nExample:", "  warmsort soak --seconds 120 --keys 2^24"})
final class SoakCommand implements Callable<Integer> {
    @Option(names = "--seconds", paramLabel = "N", description = "After a warm-up of a fifth of that. Default: 600.")
    private int seconds = 600;

    @Option(names = "--clients", paramLabel = "N", description = "One in four is a Python process. Default: 32.")
    private int clients = 32;

    @Option(names = "--keys", paramLabel = "N", description = "In the largest job. Default: 2^20.")
    private String keys = "2^20";

    @Option(names = "--types", split = ",", paramLabel = "TYPE", description = "Key types, or all. Default: i32,f64.")
    private List<String> types = List.of();

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "NAME",
            description = "Default: auto, and each engine that has a device.")
    private List<Engine> engines = List.of();

    @Option(names = "--seed", paramLabel = "N", description = "Default: a fresh one.")
    private long seed = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    @Option(
            names = "--serve-option",
            paramLabel = "OPTION",
            description = "For the daemon, such as --serve-option=--device-memory=256M. May be repeated.")
    private List<String> serveOptions = List.of();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (seconds < 1 || clients < 1) {
            throw new TypeConversionException("--seconds and --clients must be at least 1");
        }
        List<KeyType> keyTypes = BenchCells.constants(KeyType.class, types, "i32", "f64");
        long mostKeys = Size.parse(keys).requireAxes("KEYS").counts().getFirst();
        var environment = new HashMap<>(Vitals.environment());
        environment.put("WARMSORT_MAIN_CLASS", SoakDaemon.class.getName());
        try (var daemon = new ChildDaemon(serveOptions, environment);
                var client = Warmsort.connect(daemon.unix())) {
            var soak = new Soak(
                    new Service(client, Optional.of(daemon.tcp()), ChildDaemon.launcher()),
                    () -> vitals(daemon.process()),
                    new Menu(keyTypes, engines.isEmpty() ? enginesOf(client) : engines, mostKeys),
                    clients,
                    System.out::println);
            return soak.passes(Duration.ofSeconds(seconds), seed) ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private static List<Engine> enginesOf(Warmsort client) {
        return Stream.concat(
                        Stream.of(Engine.AUTO), client.info().devices().stream().map(ServerInfo.Device::engine))
                .distinct()
                .toList();
    }

    private static Vitals vitals(Process daemon) {
        try {
            daemon.outputWriter().append('\n').flush();
            return daemon.inputReader()
                    .lines()
                    .filter(line -> line.startsWith(SoakDaemon.VITALS))
                    .map(line -> Vitals.parse(line.substring(SoakDaemon.VITALS.length())))
                    .findFirst()
                    .orElseThrow(IOException::new);
        } catch (IOException e) {
            throw new UncheckedIOException(new IOException(
                    "the daemon has crashed, with status "
                            + daemon.onExit().join().exitValue(),
                    e));
        }
    }
}

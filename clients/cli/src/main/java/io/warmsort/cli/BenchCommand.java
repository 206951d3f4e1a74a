package io.warmsort.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.warmsort.bench.Bench;
import io.warmsort.bench.Cell;
import io.warmsort.bench.Contender;
import io.warmsort.bench.Entrant;
import io.warmsort.bench.Exchange;
import io.warmsort.bench.Heat;
import io.warmsort.bench.Report;
import io.warmsort.bench.Timing;
import io.warmsort.bench.WarmsortContender;
import io.warmsort.bench.peer.Peers;
import io.warmsort.bench.sort.FixedMethod;
import io.warmsort.cli.files.Output;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.channels.Channels;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "bench",
        description = "Times warmsort and this host's peers on the same inputs, and checks their results.",
        footer = {
            "%nExamples:",
            "  warmsort bench --sizes 2^28 --timing device --peers cub --distributions all",
            "  warmsort bench --job match --sizes 8192x8192 --json match.json"
        })
final class BenchCommand implements Callable<Integer> {
    @Mixin
    private BenchCells cells = new BenchCells();

    @Option(
            names = "--peers",
            split = ",",
            paramLabel = "NAME",
            description =
                    "none, or some of cub, cub-merge, cub-segmented, cupy, cupy-pinned, numpy, arrays-sort and torch,"
                            + " or of warmsort's own radix, merge, opencl-bitonic, vulkan-bitonic, vulkan-stepwise, odd-even, bubble and cpu. Default: the job's.")
    private List<String> peerNames = List.of();

    @Option(
            names = "--timing",
            split = ",",
            paramLabel = "KIND",
            description =
                    "device (by the device's clock, with no copies), host (as the caller sees it) or, by default, both.")
    private List<String> timings = List.of("device", "host");

    @Option(
            names = "--repeats",
            paramLabel = "N",
            description = "Timed and checked runs, after the warm-up. Default: 5.")
    private int repeats = 5;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Repeats the inputs of an earlier run. Default: a fresh one.")
    private long seed = ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);

    @Option(
            names = "--json",
            paramLabel = "FILE",
            description = "Also write the results as JSON; with -, in place of the table.")
    private @Nullable String json;

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    @Override
    public Integer call() throws IOException {
        List<Heat> heats = cells.heats(connection, seed);
        if (!peerNames.isEmpty()) {
            Set<Entrant> peers = peerNames.equals(List.of("none")) ? Set.of() : constants(Entrant.class, peerNames);
            heats = heats.stream().map(heat -> new Heat(heat.cell(), peers)).toList();
        }
        var bench = new Bench(heats, constants(Timing.class, timings), repeats, seed);
        try (Output output = json == null ? null : Output.open(json)) {
            Report report = run(bench);
            if (!"-".equals(json)) {
                System.out.print(report.table());
            }
            if (output != null) {
                output.commit(
                        out -> Channels.newOutputStream(out).write(report.json().getBytes(UTF_8)));
            }
            report.failures().forEach(failure -> System.err.println("warmsort: " + failure));
            return report.failures().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
        }
    }

    private Report run(Bench bench) throws IOException {
        Map<Entrant, List<Cell>> wanted = bench.cellsByPeer();
        try (var arena = Arena.ofShared()) {
            var exchange = Exchange.forCells(bench.cells(), arena);
            try (var peers = new Peers(exchange)) {
                for (var peer : wanted.entrySet()) {
                    if (!peer.getKey().isOurs()) {
                        peers.start(peer.getKey(), peer.getValue());
                    }
                }
                try (Link link = connection.connect()) {
                    var contenders = new EnumMap<Entrant, Contender>(Entrant.class);
                    wanted.keySet().stream()
                            .filter(Entrant::isOurs)
                            .forEach(peer -> contenders.put(peer, new FixedMethod(peer, link.client(), exchange)));
                    contenders.put(Entrant.WARMSORT, new WarmsortContender(link.client(), exchange));
                    contenders.putAll(peers.started());
                    return bench.run(contenders, exchange, System.err::println);
                }
            }
        }
    }

    private static <E extends Enum<E>> Set<E> constants(Class<E> type, List<String> names) {
        return EnumSet.copyOf(
                names.stream().map(name -> Converters.constant(type, name)).toList());
    }
}

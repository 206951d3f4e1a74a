package io.warmsort.bench.peer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.warmsort.bench.Cell;
import io.warmsort.bench.Contender;
import io.warmsort.bench.Entrant;
import io.warmsort.bench.Exchange;
import io.warmsort.bench.TemporaryFolder;
import io.warmsort.bench.sort.ArraysSort;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Starts peers with the {@code nvcc} and {@code python3} on the PATH, and stops them. */
public final class Peers implements AutoCloseable {
    private static final List<String> SOURCES =
            List.of("cub_peer.cu", "peer.py", "cupy_peer.py", "numpy_peer.py", "torch_peer.py");

    private final TemporaryFolder folder = new TemporaryFolder();
    private final Map<Entrant, Contender> started = new EnumMap<>(Entrant.class);
    private final Exchange exchange;

    public Peers(Exchange exchange) throws IOException {
        this.exchange = exchange;
        for (String name : SOURCES) {
            try (InputStream source = requireNonNull(Peers.class.getResourceAsStream("/peers/" + name))) {
                Files.copy(source, folder.path().resolve(name));
            }
        }
    }

    /** Returns without waiting for the peer, which says later whether this host can run it. */
    public void start(Entrant peer, List<? extends Cell> cells) throws IOException {
        started.put(
                peer,
                switch (peer) {
                    case ARRAYS_SORT -> new ArraysSort(exchange);
                    case CUB, CUB_MERGE, CUB_SEGMENTED ->
                        shell(peer, compileCub(peer, cells) + " >&2 && exec ./" + peer + " \"$@\"");
                    case CUPY -> shell(peer, "exec python3 -B cupy_peer.py \"$@\"");
                    case CUPY_PINNED -> shell(peer, "exec python3 -B cupy_peer.py \"$@\" pinned");
                    case NUMPY -> shell(peer, "exec python3 -B numpy_peer.py \"$@\"");
                    case TORCH -> shell(peer, "exec python3 -B torch_peer.py \"$@\"");
                    default -> throw new IllegalArgumentException(peer + " is not another program");
                });
    }

    public Map<Entrant, Contender> started() {
        return Collections.unmodifiableMap(started);
    }

    private static String compileCub(Entrant peer, List<? extends Cell> cells) {
        return cells.stream()
                .map(Cell::label)
                .flatMap(label -> Stream.of(
                        label.type().toUpperCase(Locale.ROOT), label.job().equals("sort") ? "KEYS" : "PAIRS"))
                .distinct()
                .map(part -> " -DWITH_" + part)
                .collect(joining(
                        "", "nvcc -O3 -std=c++17 -arch=native -o " + peer + " cub_peer.cu -DAS_" + peer.name(), ""));
    }

    private Contender shell(Entrant peer, String script) throws IOException {
        return new PeerProcess(
                folder.path(),
                peer.name(),
                List.of(
                        "/bin/sh",
                        "-c",
                        script,
                        "sh",
                        exchange.input().path().toString(),
                        exchange.output().path().toString()));
    }

    @Override
    public void close() {
        started.values().forEach(Contender::close);
        folder.close();
    }
}

package io.warmsort.bench.peer;

import io.warmsort.bench.Cell;
import io.warmsort.bench.Contender;
import io.warmsort.bench.Timing;
import io.warmsort.bench.Trial;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A peer that lives for the whole run, and speaks the protocol of bench/peers/peer.py. */
final class PeerProcess implements Contender {
    private final Process process;
    private final Path errors;

    /** Returns at once, so that peers start side by side. */
    PeerProcess(Path folder, String name, List<String> command) throws IOException {
        errors = folder.resolve(name + ".log");
        process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(errors.toFile())
                .start();
    }

    @Override
    public String describe() {
        return ask(null).orElseThrow();
    }

    @Override
    public Optional<Trial> load(Cell cell, Timing timing) {
        return ask(cell.label().job() + " " + timing + " " + cell.peerArguments())
                .map(_ -> new Trial() {
                    @Override
                    public double run() {
                        return Double.parseDouble(ask("run").orElseThrow());
                    }

                    @Override
                    public void fetch() {
                        ask("fetch");
                    }

                    @Override
                    public void close() {
                        ask("unload");
                    }
                });
    }

    /** What follows the next "ok", or nothing after a "skip". */
    private Optional<String> ask(@Nullable String request) {
        try {
            if (request != null && process.isAlive()) {
                process.outputWriter().append(request).append('\n').flush();
            }
            // Libraries may print lines of their own.
            for (String line; (line = process.inputReader().readLine()) != null; ) {
                if (line.equals("skip")) {
                    return Optional.empty();
                }
                if (line.equals("ok") || line.startsWith("ok ")) {
                    return Optional.of(line.substring("ok".length()).strip());
                }
            }
            throw new IllegalStateException(lastWords());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String lastWords() throws IOException {
        int status = process.onExit().join().exitValue();
        List<String> lines = Files.readString(errors).strip().lines().toList();
        return lines.isEmpty() ? "it exited with status " + status : lines.getLast();
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
    }
}

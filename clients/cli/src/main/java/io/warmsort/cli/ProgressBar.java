package io.warmsort.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** Shows progress on stderr: a bar that is redrawn on a terminal, and a line now and then in a log. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 20;
    private static final String START_LINE_AFRESH = "\r\033[K";

    private final String unit;
    private final boolean terminal = stderrIsTerminal();
    private final Duration interval = terminal ? Duration.ofMillis(100) : Duration.ofMinutes(1);
    private final long start = System.nanoTime();
    private long shown = start;

    ProgressBar(String unit) {
        this.unit = unit;
    }

    // System.console() looks only at stdin and stdout.
    private static boolean stderrIsTerminal() {
        try {
            return Path.of("/dev/stderr").toRealPath().toString().matches("/dev/(pts/|tty).*");
        } catch (IOException pipe) {
            return false;
        }
    }

    void show(long done, long total) {
        long now = System.nanoTime();
        boolean due = now - shown >= interval.toNanos() || (terminal && (done == 0 || done == total));
        if (total == 0 || !due) {
            return;
        }
        shown = now;
        int filled = (int) (WIDTH * done / total);
        String line = "[%s%s] %d/%d %s".formatted("#".repeat(filled), "-".repeat(WIDTH - filled), done, total, unit);
        if (done > 0) {
            double rate = done * 1e9 / (now - start);
            var left = Duration.ofSeconds(Math.round((total - done) / rate));
            line += ", %.0f/s, %d:%02d:%02d left"
                    .formatted(rate, left.toHours(), left.toMinutesPart(), left.toSecondsPart());
        }
        System.err.print(terminal ? START_LINE_AFRESH + line : line + "\n");
    }

    @Override
    public void close() {
        if (terminal && shown != start) {
            System.err.println();
        }
    }
}

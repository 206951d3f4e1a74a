package io.warmsort.cli;

import io.warmsort.client.JobStats;
import io.warmsort.client.Warmsort;
import java.time.Duration;
import picocli.CommandLine.Option;

/** Reports where a job ran. */
final class StatsOption {
    @Option(names = "--stats", description = "Print the device, algorithm, transport and times on stderr.")
    private boolean wanted;

    void print(Warmsort client, JobStats stats) {
        if (wanted) {
            System.err.printf(
                    """
                    server:    %s
                    engine:    %s
                    device:    %s
                    algorithm: %s
                    transport: %s
                    queue:     %.3f ms
                    copy:      %.3f ms
                    kernel:    %.3f ms
                    """,
                    client.address(),
                    Converters.name(stats.engine()),
                    stats.device(),
                    stats.algorithm(),
                    Converters.name(stats.transport()),
                    millis(stats.queueTime()),
                    millis(stats.copyTime()),
                    millis(stats.kernelTime()));
        }
    }

    void print(String name, String value) {
        if (wanted) {
            System.err.printf("%-10s %s%n", name + ":", value);
        }
    }

    private static double millis(Duration time) {
        return time.toNanos() / 1e6;
    }
}

package io.warmsort.cli;

import io.warmsort.cli.files.DescriptorPair;
import io.warmsort.cli.files.Format;
import io.warmsort.cli.files.MatchFile;
import io.warmsort.cli.files.Output;
import io.warmsort.client.MatchOptions;
import io.warmsort.client.Matched;
import io.warmsort.client.Metric;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "match",
        description = {
            "Finds the nearest two TRAIN rows of each QUERY row, exactly.",
            "As text, each query gets a line: query, nearest, distance, second, distance. After --ratio or"
                    + " --cross-check, each match gets one: query, nearest, distance."
        },
        footer = {"%nExample:", "  warmsort match left.npy right.npy --ratio 0.8 --cross-check -o matches.npz"})
final class MatchCommand implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "QUERY", description = "One descriptor a row: .npy, .fvecs or .bvecs.")
    private String query = "-";

    @Parameters(index = "1", paramLabel = "TRAIN", description = "Descriptors of the same width.")
    private String train = "-";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description = "A .npz file of indices, distances and, after a filter, matches; or a .txt file."
                    + " Default: text on stdout.")
    private String out = "-";

    @Option(
            names = "--metric",
            paramLabel = "NAME",
            description = "l2 (squared distance, the default), hamming (bits of bytes) or dot (COLMAP's, of bytes).")
    private Metric metric = Metric.L2;

    @Option(
            names = "--ratio",
            paramLabel = "R",
            converter = Converters.Ratio.class,
            description = "Keep a query whose nearest plain distance is under R times its second.")
    private @Nullable Double ratio;

    @Option(names = "--cross-check", description = "Keep only mutual nearest pairs.")
    private boolean crossCheck;

    @Option(names = "--fp64", description = "Sum f32 distances in doubles.")
    private boolean fp64;

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    @Mixin
    private StatsOption stats = new StatsOption();

    @Override
    public Integer call() throws IOException {
        DescriptorPair pair = DescriptorPair.read(query, train, metric);
        try (Output output = Output.open(out)) {
            Format format = output.format(Format.NPZ, EnumSet.of(Format.NPZ, Format.TEXT));
            output.refuseToReplace(List.of(query, train));
            Matched matched;
            try (Link link = connection.connect()) {
                matched = link.client().match(pair.query(), pair.train(), options());
                stats.print(link.client(), matched.stats());
            }
            var file = new MatchFile(matched.result(), filtered());
            output.commit(format == Format.NPZ ? file::writeNpz : file::writeText);
        }
        return 0;
    }

    private boolean filtered() {
        return ratio != null || crossCheck;
    }

    private MatchOptions options() {
        MatchOptions options = MatchOptions.DEFAULT.metric(metric).engine(connection.engine());
        options = ratio != null ? options.ratio(ratio) : options;
        options = crossCheck ? options.crossCheck() : options;
        options = filtered() ? options.keepNeighbors() : options;
        return fp64 ? options.fp64() : options;
    }
}

package io.warmsort.cli;

import io.warmsort.cli.files.ArrayFile;
import io.warmsort.cli.files.FileException;
import io.warmsort.cli.files.Format;
import io.warmsort.cli.files.Input;
import io.warmsort.cli.files.Output;
import io.warmsort.client.Algorithm;
import io.warmsort.client.Array;
import io.warmsort.client.ChunkConsumer;
import io.warmsort.client.DType;
import io.warmsort.client.SortOptions;
import java.io.IOException;
import java.util.EnumSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "sort",
        description = "Sorts an array of numbers.",
        footer = {"%nExamples:", "  warmsort sort keys.npy -o sorted.npy", "  seq 5 | warmsort sort - --descending"})
final class SortCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "IN",
            description = "A .npy file, text with one number a line, raw binary (with --dtype), or - for stdin.")
    private String in = "-";

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT",
            description = "A .npy, .txt or .bin file; any other name gets the input's format. Default: text on stdout.")
    private String out = "-";

    @Option(names = "--descending", description = "Largest first. NaNs still go last.")
    private boolean descending;

    @Option(
            names = "--dtype",
            paramLabel = "TYPE",
            description =
                    "The type of raw little-endian binary, or of text: i8 to i64, u8 to u64, f16, f32, f64 or time.")
    private @Nullable DType dtype;

    @Option(names = "--algorithm", paramLabel = "NAME", description = "auto (the default) or radix.")
    private Algorithm algorithm = Algorithm.AUTO;

    @Mixin
    private ConnectionOptions connection = new ConnectionOptions();

    @Mixin
    private StatsOption stats = new StatsOption();

    @Override
    public Integer call() throws IOException {
        ArrayFile keys = Input.read(in, dtype);
        if (keys.shape().size() > 1) {
            throw new FileException(in, "its shape is " + keys.shape() + ", and only flat arrays can be sorted");
        }
        try (Output output = Output.open(out)) {
            Format format = output.format(keys.format(), EnumSet.of(Format.NPY, Format.RAW, Format.TEXT));
            output.commit(channel -> keys.writeLike(consumer -> sort(keys.array(), consumer), format, channel));
        }
        return 0;
    }

    private void sort(Array keys, ChunkConsumer<IOException> consumer) throws IOException {
        try (Link link = connection.connect()) {
            var options = new SortOptions(descending, connection.engine(), algorithm);
            stats.print(link.client(), link.client().sort(keys, options, consumer));
        }
    }
}

package io.warmsort.cli;

import io.warmsort.cli.files.ArrayFile;
import io.warmsort.cli.files.SortOutputs;
import io.warmsort.client.DType;
import io.warmsort.client.SortJob;
import io.warmsort.client.SortOptions;
import io.warmsort.client.SortPart;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "topk",
        description = "Writes the K largest numbers of an array, or of each row, in order.",
        footer = {"%nExample:", "  warmsort topk scores.npy -k 10 -o best.npy --indices-out ids.npy"})
final class TopkCommand extends KeysCommand {
    @Option(
            names = "-k",
            required = true,
            paramLabel = "K",
            description = "How many of each row. A shorter row comes whole.")
    private long k;

    @Option(names = "--smallest", description = "The smallest in place of the largest.")
    private boolean smallest;

    @Option(names = "--indices-out", paramLabel = "FILE", description = "Also write each number's index in its row.")
    private @Nullable String indicesOut;

    @Option(
            names = "--segments-out",
            paramLabel = "FILE",
            description = "With --segments: also write where the result's rows start.")
    private @Nullable String segmentsOut;

    @Override
    SortOptions adjust(SortOptions options) {
        if (k < 0) {
            throw usageError("-k is " + k + ", but cannot be negative");
        }
        if (segmentsOut != null && segments == null) {
            throw usageError("--segments-out needs --segments");
        }
        return (smallest ? options : options.descending()).limit(k);
    }

    @Override
    SortJob prepare(ArrayFile keys, SortOutputs outputs) throws IOException {
        outputs.add(SortPart.KEYS, out, keys, keep(in));
        if (segmentsOut != null) {
            outputs.add(SortPart.SEGMENT_OFFSETS, segmentsOut, keys, keep(in));
        }
        if (indicesOut == null) {
            return SortJob.of(keys.array());
        }
        outputs.add(SortPart.INDICES, indicesOut, keys, keep(in));
        return SortJob.of(keys.array()).indices(DType.I64);
    }
}

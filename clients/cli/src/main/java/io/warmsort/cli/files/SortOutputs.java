package io.warmsort.cli.files;

import io.warmsort.client.Array;
import io.warmsort.client.DType;
import io.warmsort.client.SortDestination;
import io.warmsort.client.SortPart;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files for one sort's results. None replaces its target until all are complete. */
public final class SortOutputs implements SortDestination<IOException>, AutoCloseable {
    private final List<Output> opened = new ArrayList<>();
    private final Map<SortPart, ResultFile> files = new EnumMap<>(SortPart.class);

    /**
     * Opens the file for one part.
     *
     * @param source the input whose elements it will hold, or whose format it takes if it holds indices or offsets
     * @param keep the inputs that it must not replace
     */
    public void add(SortPart part, String name, ArrayFile source, List<String> keep) throws IOException {
        open(part, name, source, keep);
    }

    /**
     * As {@link #add}, for all of an input's elements. They may replace it, unless that would lose its format, digits or
     * the rest of its table.
     */
    public void addSorted(SortPart part, String name, String input, ArrayFile source, List<String> keep)
            throws IOException {
        ResultFile file = open(part, name, source, keep);
        if (file.format() != source.format() || source.isPartOfTable()) {
            file.output().refuseToReplace(List.of(input));
        }
        Optional<String> altered = file.output().replaces(input) ? source.firstAltered() : Optional.empty();
        if (altered.isPresent()) {
            throw new FileException(
                    name,
                    "the result would replace the input, and lose digits of \"" + Excerpt.of(altered.get()) + "\"");
        }
        Optional<String> code = part == SortPart.VALUES ? source.firstWithLeadingZero() : Optional.empty();
        if (code.isPresent()) {
            throw new FileException(
                    input,
                    "the value \"" + Excerpt.of(code.get())
                            + "\" would lose its leading zeros: order such codes by argsort's indices");
        }
        file.expectAllOf(source);
    }

    /** As {@link #add}, for an index of each key. */
    public void addOrder(String name, ArrayFile keys, List<String> keep) throws IOException {
        open(SortPart.INDICES, name, keys, keep).expect(keys.array().length());
    }

    private ResultFile open(SortPart part, String name, ArrayFile source, List<String> keep) throws IOException {
        Output output = Output.open(name);
        opened.add(output);
        output.refuseToReplace(keep);
        if (files.values().stream().anyMatch(file -> file.output().sharesTargetWith(output))) {
            throw new FileException(output.name(), "two results cannot both go there");
        }
        var writable = EnumSet.of(Format.NPY, Format.RAW, Format.TEXT);
        Format format = output.format(writable.contains(source.format()) ? source.format() : Format.NPY, writable);
        ElementType type = part == SortPart.KEYS || part == SortPart.VALUES ? source.type() : ElementType.of(DType.I64);
        var file = new ResultFile(output, format, type, source.shape().isEmpty());
        files.put(part, file);
        return file;
    }

    @Override
    public Array allocate(SortPart part, DType dtype, long[] shape) throws IOException {
        ResultFile file = files.get(part);
        return file == null ? Array.allocate(dtype, shape) : file.allocate(dtype, shape);
    }

    /** Streams come last, as a reader that leaves early ends the command. */
    public void commit() throws FileException {
        commit(files.values().stream().filter(file -> !file.output().isStream()).toList());
        commit(files.values().stream().filter(file -> file.output().isStream()).toList());
    }

    private static void commit(List<ResultFile> group) throws FileException {
        for (ResultFile file : group) {
            file.finish();
        }
        for (ResultFile file : group) {
            file.output().publish();
        }
    }

    @Override
    public void close() throws IOException {
        for (Output output : opened) {
            output.close();
        }
    }
}

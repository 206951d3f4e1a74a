package io.warmsort.cli.files;

import com.google.common.primitives.Longs;
import io.warmsort.cli.progress.Progress;
import io.warmsort.client.Array;
import io.warmsort.client.DType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one array as its pieces arrive or, where they must come in order or be changed, at the end. */
final class ResultFile {
    private static final int LONG_TEXT_LINES = 1 << 20;

    private final Output output;
    private final Format format;
    private final ElementType type;
    private final boolean loneNumber;
    private @Nullable ReadyPages pages;
    private List<MemorySegment> held = List.of();

    /** {@code loneNumber} says that the input had no axes, which the client sees as one axis of one element. */
    ResultFile(Output output, Format format, ElementType type, boolean loneNumber) throws FileException {
        if (format != Format.TEXT
                && type.gaps() != null
                && type.gaps().notFloats().isPresent()) {
            throw new FileException(output.name(), type.gaps().notFloats().get() + ": write text, or give --dtype f64");
        }
        this.output = output;
        this.format = format;
        this.type = type;
        this.loneNumber = loneNumber;
    }

    Format format() {
        return format;
    }

    Output output() {
        return output;
    }

    /** Says how many elements will come, well before they do. */
    void expect(long length) {
        long bytes = length * type.dtype().bytes();
        if (takesPieces() && bytes >= ReadyPages.FEWEST_BYTES && output.sink() instanceof Replacement file) {
            pages = new ReadyPages(file, bytes);
        }
    }

    void expectAllOf(ArrayFile source) {
        long length = source.array().length();
        expect(length);
        if (format == Format.TEXT && length >= LONG_TEXT_LINES) {
            TextWriter.warmUp(type, source.firstPart());
        }
    }

    Array allocate(DType dtype, long[] shape) throws IOException {
        MemorySegment ready = pages == null ? MemorySegment.NULL : pages.take();
        long length = Arrays.stream(shape).reduce(1, Math::multiplyExact);
        if (format == Format.NPY) {
            List<Long> extents = loneNumber && length == 1 ? List.of() : Longs.asList(shape);
            output.write(out -> Npy.writeHeader(type, extents, out));
        }
        if (takesPieces()) {
            return Array.over(output.rest(length * dtype.bytes(), ready), dtype, shape);
        }
        held = Segments.allocateBlocks(length * dtype.bytes(), TextWriter.BLOCK_LINES * dtype.bytes());
        return Array.wrap(dtype, Segments.buffers(held), shape);
    }

    /** A stream may lead to a pager, which must not keep the server waiting. */
    private boolean takesPieces() {
        return format != Format.TEXT && !output.isStream() && !isSwapped() && type.gaps() == null;
    }

    private boolean isSwapped() {
        return format == Format.NPY && type.isBigEndian();
    }

    void finish() throws FileException {
        output.write(this::writeHeld);
        output.finish();
    }

    private void writeHeld(WritableByteChannel out) throws IOException {
        var bar = new Progress("writing", held.size());
        // A stream may lead to the terminal that would show the bar.
        Runnable progress = output.isStream() ? () -> {} : () -> bar.advance(1);
        if (format == Format.TEXT) {
            TextWriter.write(type, held, out, progress);
            return;
        }
        for (MemorySegment block : held) {
            if (type.gaps() != null) {
                type.gaps().toFloats(block);
            }
            Segments.write(isSwapped() ? Npy.inOrderOf(type, block) : block, out);
            progress.run();
        }
    }
}

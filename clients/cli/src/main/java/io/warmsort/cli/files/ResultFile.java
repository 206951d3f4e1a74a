package io.warmsort.cli.files;

import io.warmsort.client.Array;
import io.warmsort.client.ChunkConsumer;
import io.warmsort.client.DType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Writes one array as its chunks arrive. */
final class ResultFile {
    private final Output output;
    private final Format format;
    private final ElementType type;
    private final boolean loneNumber;
    private MemorySegment heldForText = MemorySegment.NULL;

    /** {@code loneNumber} says that the input had no axes, which the client sees as one axis of one element. */
    ResultFile(Output output, Format format, ElementType type, boolean loneNumber) {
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

    ChunkConsumer<IOException> begin(DType dtype, long[] shape) throws IOException {
        long length = Arrays.stream(shape).reduce(1, Math::multiplyExact);
        if (format == Format.TEXT) {
            // Text often goes to a pager, which must not keep the server waiting.
            heldForText = Segments.allocate(length * dtype.bytes());
            return Array.wrap(dtype, Segments.buffers(heldForText)).filler()::accept;
        }
        if (format == Format.RAW) {
            return chunk -> output.write(out -> Segments.write(MemorySegment.ofBuffer(chunk), out));
        }
        List<Long> extents = loneNumber && length == 1
                ? List.of()
                : Arrays.stream(shape).boxed().toList();
        output.write(out -> Npy.writeHeader(type, extents, out));
        return chunk -> output.write(out -> Segments.write(Npy.inOrderOf(type, MemorySegment.ofBuffer(chunk)), out));
    }

    void finish() throws FileException {
        if (format == Format.TEXT) {
            output.write(out -> TextWriter.write(type, heldForText, out));
        }
        output.finish();
    }
}

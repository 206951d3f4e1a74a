package io.warmsort.cli.files;

import io.warmsort.client.Array;
import io.warmsort.client.ChunkConsumer;
import io.warmsort.client.DType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.util.List;

/** An array in memory, little-endian and row-major, with what it takes to write it as the file had it. */
public final class ArrayFile {
    private final Format format;
    private final ElementType type;
    private final List<Long> shape;
    private final MemorySegment data;

    ArrayFile(Format format, ElementType type, List<Long> shape, MemorySegment data) {
        this.format = format;
        this.type = type;
        this.shape = shape;
        this.data = data;
    }

    static ArrayFile flat(Format format, DType dtype, MemorySegment data) {
        return new ArrayFile(format, ElementType.of(dtype), List.of(data.byteSize() / dtype.bytes()), data);
    }

    public Format format() {
        return format;
    }

    /** Empty for a lone number. */
    public List<Long> shape() {
        return shape;
    }

    DType dtype() {
        return type.dtype();
    }

    MemorySegment data() {
        return data;
    }

    public Array array() {
        return Array.wrap(
                type.dtype(),
                Segments.buffers(data),
                shape.stream().mapToLong(Long::longValue).toArray());
    }

    /** Produces elements, in order. */
    @FunctionalInterface
    public interface Source {
        void sendTo(ChunkConsumer<IOException> consumer) throws IOException;
    }

    /** Writes other elements under this array's type and shape. */
    public void writeLike(Source source, Format format, WritableByteChannel out) throws IOException {
        switch (format) {
            case NPY -> {
                Npy.writeHeader(type, shape, out);
                source.sendTo(chunk -> Segments.write(Npy.inOrderOf(type, MemorySegment.ofBuffer(chunk)), out));
            }
            case RAW -> source.sendTo(chunk -> Segments.write(MemorySegment.ofBuffer(chunk), out));
            case TEXT -> {
                // Text often goes to a pager, which must not keep the server waiting.
                MemorySegment all = Segments.allocate(data.byteSize());
                source.sendTo(Array.wrap(dtype(), Segments.buffers(all)).filler()::accept);
                TextWriter.write(type, all, out);
            }
            case NPZ, FVECS, BVECS -> throw new IllegalArgumentException(format + " cannot hold a flat array");
        }
    }
}

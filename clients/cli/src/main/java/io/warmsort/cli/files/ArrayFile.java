package io.warmsort.cli.files;

import io.warmsort.client.Array;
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

    /** Zeros of the same type and shape. */
    public ArrayFile blankTwin(Format format) {
        return new ArrayFile(format, type, shape, Segments.allocate(data.byteSize()));
    }

    public void writeTo(WritableByteChannel out) throws IOException {
        switch (format) {
            case NPY -> Npy.write(type, shape, data, out);
            case RAW -> Segments.write(data, out);
            case TEXT -> TextWriter.write(type, data, out);
            case NPZ, FVECS, BVECS -> throw new IllegalStateException(format + " cannot hold a flat array");
        }
    }
}

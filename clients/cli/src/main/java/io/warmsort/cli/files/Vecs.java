package io.warmsort.cli.files;

import io.warmsort.client.DType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** TEXMEX's .fvecs and .bvecs: each row is its width as an i32, then its components. */
final class Vecs {
    private Vecs() {}

    /** An empty file has no rows, and so a width of 0. */
    static ArrayFile read(MemorySegment file, Format format) throws IOException {
        DType dtype = format == Format.FVECS ? DType.F32 : DType.U8;
        long width = file.byteSize() < Integer.BYTES ? 0 : file.get(Segments.INT, 0);
        if (width < 1 && file.byteSize() >= Integer.BYTES) {
            throw new IOException("row 0 claims a width of " + width);
        }
        long rowBytes = width * dtype.bytes();
        long stride = Integer.BYTES + rowBytes;
        long rows = file.byteSize() / stride;
        MemorySegment data = Segments.allocate(rows * rowBytes);
        for (long row = 0; row < rows; row++) {
            int claimed = file.get(Segments.INT, row * stride);
            if (claimed != width) {
                throw new IOException(
                        "row " + row + " claims a width of " + claimed + ", but row 0 has " + width + " " + dtype);
            }
            MemorySegment.copy(file, row * stride + Integer.BYTES, data, row * rowBytes, rowBytes);
        }
        if (file.byteSize() % stride != 0) {
            throw new IOException(
                    "it is cut off: row " + rows + " has " + file.byteSize() % stride + " of its " + stride + " bytes");
        }
        return new ArrayFile(format, ElementType.of(dtype), List.of(rows, width), data);
    }
}

package io.warmsort.cli.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.time.DateTimeException;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;

/** Writes lines of text, formatting a few blocks of them at a time in parallel. */
final class TextWriter {
    private static final int BLOCK_LINES = 1 << 14;
    private static final int BLOCKS_AT_ONCE = 32;

    private TextWriter() {}

    /** One element a line. */
    static void write(ElementType type, MemorySegment data, WritableByteChannel out) throws IOException {
        int width = type.dtype().bytes();
        ObjLongConsumer<StringBuilder> printer = NumberPrinter.of(type);
        try {
            write(
                    data.byteSize() / width,
                    (line, index) -> printer.accept(line, Segments.get(data, width, index)),
                    out);
        } catch (DateTimeException | ArithmeticException e) {
            throw new IOException("a time of type " + type.descr() + " cannot be written as a date: write a .npy", e);
        }
    }

    /** The printer appends the line with the given index. */
    static void write(long count, ObjLongConsumer<StringBuilder> printer, WritableByteChannel out) throws IOException {
        long blocks = Math.ceilDiv(count, BLOCK_LINES);
        for (long first = 0; first < blocks; first += BLOCKS_AT_ONCE) {
            for (byte[] block : LongStream.range(first, Math.min(first + BLOCKS_AT_ONCE, blocks))
                    .parallel()
                    .mapToObj(block -> format(block * BLOCK_LINES, Math.min((block + 1) * BLOCK_LINES, count), printer))
                    .toList()) {
                Segments.write(MemorySegment.ofArray(block), out);
            }
        }
    }

    private static byte[] format(long from, long to, ObjLongConsumer<StringBuilder> printer) {
        var text = new StringBuilder();
        for (long index = from; index < to; index++) {
            printer.accept(text, index);
            text.append('\n');
        }
        return text.toString().getBytes(ISO_8859_1);
    }
}

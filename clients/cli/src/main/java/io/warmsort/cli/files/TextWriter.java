package io.warmsort.cli.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.time.DateTimeException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Writes blocks of lines in order, while other threads format the blocks that follow. */
final class TextWriter {
    static final int BLOCK_LINES = 1 << 15;

    private static final int BLOCKS_AT_ONCE = 32;
    private static final int WARM_UP_BLOCKS = 16;
    private static final int USUAL_CHARACTERS_PER_BYTE = 3;

    private TextWriter() {}

    /** One element a line. {@code progress} runs once for each block. */
    static void write(ElementType type, List<MemorySegment> blocks, WritableByteChannel out, Runnable progress)
            throws IOException {
        ObjLongConsumer<StringBuilder> printer = NumberPrinter.of(type);
        try {
            write(
                    blocks,
                    block -> {
                        progress.run();
                        return format(block, type.dtype().bytes(), printer);
                    },
                    out);
        } catch (DateTimeException | ArithmeticException e) {
            throw new IOException("a time of type " + type.descr() + " cannot be written as a date: write a .npy", e);
        }
    }

    /**
     * Spells some elements in the background, so that the JIT compiles their printer while the daemon sorts. Until it
     * has, threads only slow each other down at its counters.
     */
    static void warmUp(ElementType type, MemorySegment elements) {
        int width = type.dtype().bytes();
        MemorySegment block = elements.asSlice(0, Math.min(elements.byteSize(), (long) BLOCK_LINES * width));
        // An element that cannot be spelt is reported when it is written.
        var _ = CompletableFuture.runAsync(() -> {
            for (int round = 0; round < WARM_UP_BLOCKS; round++) {
                format(block, width, NumberPrinter.of(type));
            }
        });
    }

    private static StringBuilder format(MemorySegment block, int width, ObjLongConsumer<StringBuilder> printer) {
        var text = new StringBuilder(USUAL_CHARACTERS_PER_BYTE * (int) block.byteSize());
        int count = (int) block.byteSize() / width;
        for (int index = 0; index < count; index++) {
            printer.accept(text, Segments.get(block, width, index));
            text.append('\n');
        }
        return text;
    }

    static <T> void write(List<T> blocks, Function<T, StringBuilder> format, WritableByteChannel out)
            throws IOException {
        Function<T, byte[]> bytes = format.andThen(text -> text.toString().getBytes(ISO_8859_1));
        // Starting threads would be most of a short command's printing.
        Stream<byte[]> texts = blocks.size() > 1
                ? blocks.stream().gather(Gatherers.mapConcurrent(BLOCKS_AT_ONCE, bytes))
                : blocks.stream().map(bytes);
        try {
            texts.forEachOrdered(text -> {
                try {
                    Segments.write(MemorySegment.ofArray(text), out);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }
}

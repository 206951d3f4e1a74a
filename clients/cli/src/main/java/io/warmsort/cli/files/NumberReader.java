package io.warmsort.cli.files;

import io.warmsort.cli.progress.Progress;
import io.warmsort.client.DType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads blocks of lines with one number each, in parallel. Unless the user names a type, it starts with i64 and starts
 * again with the type that a line calls for.
 */
final class NumberReader {
    /** About this much text is one task. */
    static final int BLOCK_SIZE = 1 << 18;

    private static final int USUAL_LINE_LENGTH = 8;

    private record Problem(int block, long lineInBlock, String text, String complaint) {}

    /** One block's elements, of 64 bits each. Those at {@code gaps} are NaNs among whole numbers. */
    private record Numbers(MemorySegment bits, BitSet gaps) {
        LongStream stream() {
            return LongStream.range(0, bits.byteSize() / Long.BYTES)
                    .map(index -> bits.getAtIndex(Segments.LONG, index));
        }
    }

    private final List<String> blocks;
    private final NumberParser parser;
    private final Numbers[] numbers;
    private final Progress progress;

    private NumberReader(List<String> blocks, NumberParser parser) {
        this.blocks = blocks;
        this.parser = parser;
        numbers = new Numbers[blocks.size()];
        progress = new Progress("reading", blocks.size());
    }

    /** Each block ends with its last line's break. */
    static ArrayFile read(List<String> blocks, @Nullable DType dtype, DecimalMark mark) throws LineException {
        return new NumberReader(blocks, new NumberParser(dtype == null ? DType.I64 : dtype, dtype != null, mark))
                .read();
    }

    private ArrayFile read() throws LineException {
        Optional<Problem> first = IntStream.range(0, blocks.size())
                .parallel()
                .mapToObj(this::parse)
                .filter(Optional::isPresent)
                .map(Optional::get)
                .findFirst();
        if (first.isEmpty()) {
            return join();
        }
        Problem problem = first.get();
        DType next = typeFor(problem.text());
        if (next != parser.dtype()) {
            return new NumberReader(blocks, new NumberParser(next, false, parser.mark())).read();
        }
        long linesBefore = blocks.subList(0, problem.block()).parallelStream()
                .mapToLong(block -> block.lines().count())
                .sum();
        throw new LineException(linesBefore + problem.lineInBlock(), problem.text(), problem.complaint());
    }

    private DType typeFor(String refused) {
        if (parser.asked() || parser.dtype() == DType.F64 || !NumberParser.isNumber(refused)) {
            return parser.dtype();
        }
        if (NumberParser.isWhole(refused)) {
            return refused.startsWith("-") ? parser.dtype() : DType.U64;
        }
        return DType.F64;
    }

    private Optional<Problem> parse(int block) {
        String text = blocks.get(block);
        var lines = new Lines(text);
        long[] bits = new long[text.length() / USUAL_LINE_LENGTH + 1];
        var gaps = new BitSet();
        int count = 0;
        try {
            for (; lines.next(); count++) {
                bits = count < bits.length ? bits : Arrays.copyOf(bits, 2 * count);
                if (parser.isGap(text, lines.from(), lines.to())) {
                    gaps.set(count);
                } else {
                    bits[count] = parser.bits(text, lines.from(), lines.to());
                }
            }
        } catch (NumberParser.Refusal refusal) {
            return Optional.of(new Problem(block, lines.number(), lines.line(), String.valueOf(refusal.getMessage())));
        }
        numbers[block] = new Numbers(Segments.allocate((long) count * Long.BYTES), gaps);
        MemorySegment.copy(bits, 0, numbers[block].bits(), Segments.LONG, 0, count);
        progress.advance(1);
        return Optional.empty();
    }

    private ArrayFile join() {
        boolean gaps = Arrays.stream(numbers).anyMatch(block -> !block.gaps().isEmpty());
        ElementType type = gaps ? ElementType.of(encodeGaps()) : ElementType.of(parser.dtype());
        List<MemorySegment> parts = Arrays.stream(numbers)
                .parallel()
                .map(block -> Segments.narrowed(block.bits(), type.dtype().bytes()))
                .toList();
        long length = parts.stream().mapToLong(MemorySegment::byteSize).sum()
                / type.dtype().bytes();
        return new ArrayFile(Format.TEXT, type, List.of(length), parts).spelt(spellings(blocks), parser::alters);
    }

    private static Supplier<Stream<String>> spellings(List<String> blocks) {
        return () -> blocks.parallelStream()
                .flatMap(String::lines)
                .map(String::strip)
                .filter(number -> !number.isEmpty());
    }

    private GapCode encodeGaps() {
        // A gap holds 0 so far, which does no harm among the numbers.
        var code = GapCode.of(
                parser.dtype(),
                parser.asked(),
                () -> Arrays.stream(numbers).parallel().flatMapToLong(Numbers::stream));
        Arrays.stream(numbers).parallel().forEach(block -> code.encode(block.bits(), block.gaps()));
        return code;
    }
}

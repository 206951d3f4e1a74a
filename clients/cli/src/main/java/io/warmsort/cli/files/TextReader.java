package io.warmsort.cli.files;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.warmsort.client.DType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one number a line. Blocks of lines are read in parallel, twice: first to count the numbers and choose their
 * type, then to put each in its place.
 */
final class TextReader {
    private static final MemorySegment BYTE_ORDER_MARK = MemorySegment.ofArray("\uFEFF".getBytes(UTF_8));
    private static final int BLOCK_BYTES = 1 << 18;
    private static final int LONGEST_LINE = 4096;

    /** What one block holds. */
    private record Survey(int count, boolean onlyWhole, boolean negative, boolean aboveI64) {}

    private final MemorySegment text;
    private final List<MemorySegment> blocks = new ArrayList<>();

    private TextReader(MemorySegment text) {
        this.text = text;
        for (long start = 0; start < text.byteSize(); ) {
            long end = Math.min(start + BLOCK_BYTES, text.byteSize());
            // A block that ends inside a line holds enough of it to be refused.
            long latest = Math.min(end + LONGEST_LINE + 1, text.byteSize());
            while (end < latest && !Lines.isBreak(text.get(JAVA_BYTE, end))) {
                end++;
            }
            blocks.add(text.asSlice(start, end - start));
            start = end;
        }
    }

    static ArrayFile read(MemorySegment file, @Nullable DType dtype) throws IOException {
        long mark = BYTE_ORDER_MARK.byteSize();
        boolean marked = file.byteSize() >= mark && file.asSlice(0, mark).mismatch(BYTE_ORDER_MARK) < 0;
        return new TextReader(marked ? file.asSlice(mark) : file).read(dtype);
    }

    private ArrayFile read(@Nullable DType given) throws IOException {
        List<Survey> surveys = blocks.parallelStream().map(TextReader::survey).toList();
        DType dtype = given != null ? given : exactType(surveys);
        long[] firsts = new long[blocks.size() + 1];
        for (int block = 0; block < blocks.size(); block++) {
            firsts[block + 1] = firsts[block] + surveys.get(block).count();
        }
        MemorySegment data = Segments.allocate(firsts[blocks.size()] * dtype.bytes());
        var parser = new NumberParser(dtype, given != null);
        Optional<Problem> problem = IntStream.range(0, blocks.size())
                .parallel()
                .mapToObj(block -> parse(blocks.get(block), parser, data.asSlice(firsts[block] * dtype.bytes())))
                .filter(Optional::isPresent)
                .map(Optional::get)
                .findFirst();
        if (problem.isPresent()) {
            throw new IOException(describe(problem.get()));
        }
        return ArrayFile.flat(Format.TEXT, dtype, data);
    }

    private static Survey survey(MemorySegment block) {
        int count = 0;
        boolean onlyWhole = true;
        boolean negative = false;
        boolean aboveI64 = false;
        for (var line = new Lines(block); line.next(); count++) {
            onlyWhole = onlyWhole && NumberParser.isWhole(line);
            negative |= line.first() == '-';
            aboveI64 = aboveI64 || (onlyWhole && NumberParser.needsU64(line));
        }
        return new Survey(count, onlyWhole, negative, aboveI64);
    }

    private static DType exactType(List<Survey> surveys) {
        if (!surveys.stream().allMatch(Survey::onlyWhole)) {
            return DType.F64;
        }
        return surveys.stream().anyMatch(Survey::aboveI64) && surveys.stream().noneMatch(Survey::negative)
                ? DType.U64
                : DType.I64;
    }

    private record Problem(long offset, String line, String complaint) {}

    private Optional<Problem> parse(MemorySegment block, NumberParser parser, MemorySegment out) {
        var line = new Lines(block);
        int width = parser.dtype().bytes();
        try {
            for (int index = 0; line.next(); index++) {
                if (line.untrimmedLength() > LONGEST_LINE) {
                    throw new NumberParser.Refusal(
                            "is longer than " + LONGEST_LINE + " bytes: write one number a line");
                }
                Segments.set(out, width, index, parser.bits(line));
            }
            return Optional.empty();
        } catch (NumberParser.Refusal refusal) {
            return Optional.of(
                    new Problem(block.address() - text.address() + line.from(), line.text(), refusal.complaint()));
        }
    }

    private String describe(Problem problem) {
        String where = "line " + lineAt(problem.offset());
        if (problem.line().indexOf('\0') >= 0 || problem.line().indexOf('\uFFFD') >= 0) {
            return where + " is not UTF-8 text: save text as UTF-8, or give --dtype for raw binary keys";
        }
        return where + ": \"" + Excerpt.of(problem.line()) + "\" " + problem.complaint();
    }

    private long lineAt(long offset) {
        long line = 1;
        for (long at = 0; at < offset; at++) {
            byte character = text.get(JAVA_BYTE, at);
            if (character == '\n' || (character == '\r' && text.get(JAVA_BYTE, at + 1) != '\n')) {
                line++;
            }
        }
        return line;
    }
}

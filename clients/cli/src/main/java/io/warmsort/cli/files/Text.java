package io.warmsort.cli.files;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import io.warmsort.cli.progress.Progress;
import io.warmsort.client.DType;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file's bytes as text: a plain list of numbers, which is read in parallel, or else a table. */
final class Text {
    private static final int SAMPLE_BYTES = 4096;
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&\\S]");
    /** Bytes that are not UTF-8 may be an accent in a header, but only beside a number that ends a line. */
    private static final Pattern HAS_NUMBER =
            Pattern.compile("(?i)^[^\\x{FFFD}]*?(?:\\d|nan|nat|inf)[^\\x{FFFD}]*+.?$|\\d\"?[\r\n]");

    private final Charset charset;
    private final MemorySegment bytes;

    Text(MemorySegment file) {
        charset = Segments.startsWith(file, "\377\376") || Segments.startsWith(file, "\376\377") ? UTF_16 : UTF_8;
        // Java's UTF-8 keeps a byte-order mark as a character.
        bytes = Segments.startsWith(file, "\357\273\277") ? file.asSlice(3) : file;
    }

    /** Any bytes are valid raw binary, so text with a --dtype would otherwise be sorted as its character codes. */
    boolean looksLikeText() {
        String sample = sample();
        return !CONTROL.matcher(sample).find() && HAS_NUMBER.matcher(sample).find();
    }

    /** {@code table} says that the file's name promises one. */
    ArrayFile read(boolean table, @Nullable DType dtype, TextOptions options) throws IOException {
        return table || options.saysAnything() || !isPlain()
                ? TableReader.read(this::reader, table, dtype, options)
                : NumberReader.read(Lists.transform(blocks(), this::decode), dtype, DecimalMark.POINT);
    }

    /** What is no text at all counts as plain, as that gives the simpler complaint. */
    private boolean isPlain() {
        String sample = sample();
        var lines = new Lines(sample);
        return charset.equals(UTF_8)
                && (!lines.next()
                        || CONTROL.matcher(sample).find()
                        || (NumberParser.isNumber(lines.line())
                                && !lines.line().contains(",")
                                && !suggestsThousands(sample)));
    }

    private static boolean suggestsThousands(String sample) {
        var evidence = new MarkEvidence();
        for (var lines = new Lines(sample); lines.next(); ) {
            evidence.add(0, lines.line());
        }
        return evidence.suggestsThousands();
    }

    private String sample() {
        return decode(bytes.asSlice(0, Math.min(SAMPLE_BYTES, bytes.byteSize())));
    }

    private String decode(MemorySegment part) {
        return new String(part.toArray(JAVA_BYTE), charset);
    }

    /** The JDK has no stream over a segment. */
    private Reader reader() {
        var progress = new Progress("splitting rows", bytes.byteSize());
        Iterator<InputStream> pieces = Iterators.transform(
                Segments.slices(bytes, NumberReader.BLOCK_SIZE).iterator(), piece -> {
                    progress.advance(piece.byteSize());
                    return new ByteArrayInputStream(piece.toArray(JAVA_BYTE));
                });
        var text = new InputStreamReader(new SequenceInputStream(Iterators.asEnumeration(pieces)), charset);
        return sample().contains("\r\r\n") ? new WithoutReturns(text) : text;
    }

    private List<MemorySegment> blocks() throws LineException {
        List<MemorySegment> blocks = new ArrayList<>();
        for (long start = 0; start < bytes.byteSize(); ) {
            long end = Math.min(start + NumberReader.BLOCK_SIZE, bytes.byteSize());
            for (long latest = end + NumberParser.LONGEST; !startsLine(end); end++) {
                if (end > latest) {
                    throw tooLong(blocks, bytes.asSlice(start, end - start));
                }
            }
            blocks.add(bytes.asSlice(start, end - start));
            start = end;
        }
        return blocks;
    }

    private boolean startsLine(long at) {
        if (at == bytes.byteSize()) {
            return true;
        }
        byte before = bytes.get(JAVA_BYTE, at - 1);
        return before == '\n' || (before == '\r' && bytes.get(JAVA_BYTE, at) != '\n');
    }

    private LineException tooLong(List<MemorySegment> before, MemorySegment block) {
        List<String> lines = decode(block).lines().toList();
        long number = lines.size()
                + before.stream()
                        .mapToLong(whole -> decode(whole).lines().count())
                        .sum();
        return new LineException(number, lines.getLast(), NumberParser.TOO_LONG);
    }
}

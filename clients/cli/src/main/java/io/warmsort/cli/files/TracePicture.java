package io.warmsort.cli.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.xml.XmlEscapers;
import io.warmsort.client.Array;
import io.warmsort.client.Trace;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.WritableByteChannel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Draws a trace as SVG: a row of cells for each state, shaded by each key's final place, and between rows a line for
 * each key that moved.
 */
public final class TracePicture {
    private static final int MOST_LABELLED_KEYS = 64;
    private static final int MARGIN = 16;
    private static final int CAPTION_WIDTH = 220;
    private static final int CHARACTER_WIDTH = 8;
    private static final int UNLABELLED_WIDTH = 1024;
    private static final int[] FIRST_COLOR = {0xe3, 0xf0, 0xfa};
    private static final int[] LAST_COLOR = {0x0b, 0x3c, 0x7a};

    private final List<Trace.Step> steps;
    private final ObjLongConsumer<StringBuilder> printer;
    private final long[] input;
    private final Map<Long, Integer> finalPlaces = new HashMap<>();
    private final boolean labelled;
    private final int cellWidth;
    private final int cellHeight;
    private final int rowHeight;

    public TracePicture(ArrayFile keys, List<Trace.Step> steps) {
        this.steps = steps;
        printer = NumberPrinter.of(keys.type());
        input = bits(keys.array());
        long[] sorted = steps.isEmpty() ? input : bits(steps.getLast().keys());
        IntStream.range(0, sorted.length).forEach(place -> finalPlaces.putIfAbsent(sorted[place], place));
        labelled = input.length <= MOST_LABELLED_KEYS;
        int longestLabel =
                Arrays.stream(input).mapToInt(key -> label(key).length()).max().orElse(0);
        cellWidth = labelled ? CHARACTER_WIDTH * (Math.max(2, longestLabel) + 2) : UNLABELLED_WIDTH / input.length;
        cellHeight = labelled ? 22 : 14;
        rowHeight = labelled ? 48 : 30;
    }

    public void writeTo(WritableByteChannel out) throws IOException {
        var svg =
                new StringBuilder("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" \
                font-family="monospace" font-size="13">
                <rect width="100%%" height="100%%" fill="white"/>
                """.formatted(left(input.length) + MARGIN, top(steps.size()) + cellHeight + MARGIN));
        drawState(svg, 0, "input", input);
        long[] before = input;
        for (int row = 1; row <= steps.size(); row++) {
            Trace.Step step = steps.get(row - 1);
            long[] after = bits(step.keys());
            drawMoves(svg, row, step, before, after);
            drawState(
                    svg,
                    row,
                    "%s %d: %d swap%s".formatted(step.name(), step.span(), step.swaps(), step.swaps() == 1 ? "" : "s"),
                    after);
            before = after;
        }
        Segments.write(MemorySegment.ofArray(svg.append("</svg>\n").toString().getBytes(UTF_8)), out);
    }

    private void drawState(StringBuilder svg, int row, String caption, long[] keys) {
        int baseline = top(row) + cellHeight / 2 + 5;
        svg.append("<text x=\"%d\" y=\"%d\">%s</text>\n<g text-anchor=\"middle\">"
                .formatted(MARGIN, baseline, XmlEscapers.xmlContentEscaper().escape(caption)));
        for (int index = 0; index < keys.length; index++) {
            double shade = finalPlaces.getOrDefault(keys[index], 0) / (double) Math.max(1, keys.length - 1);
            svg.append("<rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\" fill=\"#%06x\"/>"
                    .formatted(left(index), top(row), labelled ? cellWidth - 2 : cellWidth, cellHeight, color(shade)));
            if (labelled) {
                svg.append("<text x=\"%d\" y=\"%d\" fill=\"%s\">%s</text>"
                        .formatted(middle(index), baseline, shade < 0.55 ? "black" : "white", label(keys[index])));
            }
        }
        svg.append("</g>\n");
    }

    private void drawMoves(StringBuilder svg, int row, Trace.Step step, long[] before, long[] after) {
        svg.append("<path stroke=\"#d9480f\" stroke-width=\"%s\" d=\"".formatted(labelled ? "1.2" : "0.3"));
        for (int index = 0; index < after.length; index++) {
            if (after[index] != before[index]) {
                svg.append("M%d %dL%d %d"
                        .formatted(middle(step.partner(index)), top(row - 1) + cellHeight, middle(index), top(row)));
            }
        }
        svg.append("\"/>\n");
    }

    private int left(int index) {
        return CAPTION_WIDTH + index * cellWidth;
    }

    private int middle(int index) {
        return left(index) + (cellWidth - 1) / 2;
    }

    private int top(int row) {
        return MARGIN + row * rowHeight;
    }

    private String label(long key) {
        var text = new StringBuilder();
        printer.accept(text, key);
        return text.toString();
    }

    private static int color(double shade) {
        int rgb = 0;
        for (int channel = 0; channel < FIRST_COLOR.length; channel++) {
            rgb = (rgb << Byte.SIZE)
                    | (int) (FIRST_COLOR[channel] + shade * (LAST_COLOR[channel] - FIRST_COLOR[channel]));
        }
        return rgb;
    }

    private static long[] bits(Array keys) {
        MemorySegment data = Segments.allocate(keys.byteSize());
        keys.read(0, data.asByteBuffer());
        return LongStream.range(0, keys.length())
                .map(index -> Segments.get(data, keys.dtype().bytes(), index))
                .toArray();
    }
}

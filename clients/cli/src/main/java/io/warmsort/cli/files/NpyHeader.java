package io.warmsort.cli.files;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The Python dictionary at the start of a .npy file. */
record NpyHeader(ElementType type, boolean fortranOrder, List<Long> shape) {
    private static final Pattern DESCR = entry("descr", "(?:[\\[(]|u?['\"]([^'\"]*)['\"])");
    private static final Pattern FORTRAN_ORDER = entry("fortran_order", "(True|False)");
    private static final Pattern SHAPE = entry("shape", "\\(([\\d\\s,L]*)\\)");

    private static Pattern entry(String key, String value) {
        return Pattern.compile("['\"]" + key + "['\"]\\s*:\\s*" + value);
    }

    static NpyHeader parse(String text) throws IOException {
        String descr = find(DESCR, text, "descr").group(1);
        if (descr == null) {
            throw ElementType.unsupported("structured records");
        }
        return new NpyHeader(
                ElementType.parse(descr),
                find(FORTRAN_ORDER, text, "fortran_order").group(1).equals("True"),
                parseShape(find(SHAPE, text, "shape").group(1)));
    }

    private static Matcher find(Pattern entry, String text, String key) throws IOException {
        Matcher matcher = entry.matcher(text);
        if (!matcher.find()) {
            throw new IOException("its .npy header has no valid '" + key + "'");
        }
        return matcher;
    }

    private static List<Long> parseShape(String extents) throws IOException {
        try {
            // Python 2 wrote long integers as 2L.
            return Splitter.on(',')
                    .trimResults()
                    .omitEmptyStrings()
                    .splitToStream(extents.replace("L", ""))
                    .map(Long::valueOf)
                    .toList();
        } catch (NumberFormatException e) {
            throw new IOException("its .npy header has the impossible shape (" + Excerpt.of(extents) + ")", e);
        }
    }

    long byteSize() throws IOException {
        try {
            return shape.stream().reduce((long) type.dtype().bytes(), Math::multiplyExact);
        } catch (ArithmeticException e) {
            throw new IOException("its .npy header has the impossible shape " + Excerpt.of(shape.toString()), e);
        }
    }

    String text() {
        String extents = shape.stream().map(String::valueOf).collect(Collectors.joining(", "));
        return "{'descr': '" + type.descr() + "', 'fortran_order': " + (fortranOrder ? "True" : "False")
                + ", 'shape': (" + extents + (shape.size() == 1 ? "," : "") + "), }";
    }
}

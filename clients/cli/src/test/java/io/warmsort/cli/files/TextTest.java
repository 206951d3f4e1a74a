package io.warmsort.cli.files;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warmsort.client.DType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.channels.Channels;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class TextTest {
    private static ArrayFile read(String text, DType dtype) throws IOException {
        return read(text.getBytes(UTF_8), dtype);
    }

    private static ArrayFile read(byte[] text, DType dtype) throws IOException {
        return new Text(MemorySegment.ofArray(text)).read(false, dtype, TextOptions.NONE);
    }

    static String print(ArrayFile array) throws IOException {
        var text = new ByteArrayOutputStream();
        TextWriter.write(array.type(), Segments.slices(array.data(), 1 << 12), Channels.newChannel(text), () -> {});
        return text.toString(UTF_8);
    }

    @ParameterizedTest
    @CsvSource({
        "1700000000.123456789, F64, true",
        "16777217, F32, true",
        "02134, I64, true",
        "0.1, F32, false",
        "1.000000000000000056e-01, F64, false",
        "0.100000000000000000000, F64, false",
        "-0.0, F64, false",
        "nan, F64, false",
        "9007199254740993, I64, false"
    })
    void findsANumberThatWouldNotBeWrittenBackWhole(String number, DType dtype, boolean altered) throws IOException {
        assertThat(read("1\n\n " + number + "\r\n", dtype).firstAltered().stream())
                .containsExactlyElementsOf(altered ? List.of(number) : List.of());
    }

    @Test
    void linesAsEditorsSaveThem() throws IOException {
        ArrayFile array = read("\uFEFF3\r\n\r\n  +007\t\r-1\n \n2", null);
        assertThat(array.array().toLongArray()).containsExactly(3, 7, -1, 2);
        assertThat(read("", null).shape()).containsExactly(0L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    -9223372036854775808/9223372036854775807 | I64 | -9223372036854775808/9223372036854775807
                    0/18446744073709551615                   | U64 | 0/18446744073709551615
                    1/1e5/.5/2./-0                           | F64 | 1.0/100000.0/0.5/2.0/-0.0
                    NaN/-nan/INF/-Infinity                   | F64 | nan/nan/inf/-inf
                    12345678.5/-1e15/1700000000.25/1e16      | F64 | 12345678.5/-1000000000000000.0/1700000000.25/1.0e16
                    0.0001/-0.00025/0.00001/0e-5             | F64 | 0.0001/-0.00025/1.0e-5/0.0
                    6.02e23/1.2345678901234568e16            | F64 | 6.02e23/1.2345678901234568e16
                    9007199254740994/0.5                     | F64 | 9007199254740994.0/0.5
                    """)
    void theTypeKeepsEveryLineExact(String lines, DType dtype, String printed) throws IOException {
        ArrayFile array = read(lines.replace('/', '\n'), null);
        assertThat(array.dtype()).isEqualTo(dtype);
        assertThat(print(array)).isEqualTo(printed.replace('/', '\n') + "\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    value                   |     | line 1: "value" is not a number
                    1/value                 |     | line 2: "value" is not a number
                    1O/2                    |     | line 1: "1O" is not a number
                    NA/2                    |     | line 1: "NA" is not a number
                    about 12/2              |     | line 1: "about 12" is not a number
                    apple/pear/2            |     | line 2: "pear" is not a number
                    1//5d                   |     | line 3: "5d" is not a number
                    1/0x10                  |     | line 2: "0x10" is not a number
                    1/-                     |     | line 2: "-" is not a number
                    1,234                   |     | line 1: "1,234" has 2 columns
                    1/1,234                 |     | line 2: "1,234" is ambiguous: give --decimal comma
                    1.200/950/12.000        |     | line 1: "1.200" could be thousands or a fraction
                    1/3 1 2                 |     | line 2: "3 1 2" is ambiguous
                    18446744073709551616    |     | line 1: "18446744073709551616" does not fit in 64 bits
                    -1/9223372036854775808  |     | line 1: "-1" does not fit in 64 bits beside the other
                    9007199254740993/x      |     | line 2: "x" is not a number
                    9007199254740993/0.5    |     | line 1: "9007199254740993" would lose digits
                    1/9007199254740993.0    |     | line 2: "9007199254740993.0" would lose digits
                    9.007199254740993e15    |     | line 1: "9.007199254740993e15" would lose digits
                    1e999                   |     | is outside the range of f64
                    1e-999                  |     | is outside the range of f64
                    70000                   | F16 | is outside the range of f16
                    -128/128                | I8  | line 2: "128" is outside the range of i8
                    255/-1                  | U8  | line 2: "-1" is outside the range of u8
                    1.5                     | I32 | is not written as a whole number
                    """)
    void aDoubtfulLineIsNamed(String lines, DType dtype, String message) {
        assertThatThrownBy(() -> read(lines.replace('/', '\n'), dtype)).hasMessageContaining(message);
    }

    @Test
    void theFirstBadLineOfManyBlocksIsNamed() {
        String good = "123456\r\n".repeat(100_000);
        assertThatThrownBy(() -> read(good + "a\u001b[2J\n" + good + "b\n", null))
                .hasMessage("line 100001: \"a<U+001B>[2J\" is not a number");
    }

    @Test
    void aLineIsNeverSplitIntoTwoNumbers() {
        assertThatThrownBy(() -> read("1" + " ".repeat(1 << 20) + "2", null)).hasMessageContaining("is longer than");
    }

    @Test
    void utf16NeedsItsByteOrderMark() throws IOException {
        assertThat(print(read("\uFEFF1\r\n\r\n2".getBytes(UTF_16LE), null))).isEqualTo("1\n2\n");
        assertThatThrownBy(() -> read("1\n2".getBytes(UTF_16LE), null)).hasMessageContaining("save text as UTF-8");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
                    -9223372036854775808/-9223372036854775807/-9223372036854775805/0/9223372036854775807,
                    0/1/2/9223372036854775807/9223372036854775808/18446744073709551615,
                    -5/9007199254740993,
                    0/255, U8
                    """)
    void nansCostWholeNumbersNoDigitAndKeepTheirOrder(String ascending, DType dtype) throws IOException {
        String text = "nan\n" + ascending.replace('/', '\n') + "\n";
        ArrayFile array = read(text, dtype);
        long[] keys = array.array().toLongArray();

        assertThat(print(array)).isEqualTo(text);
        assertThat(array.dtype()).isEqualTo(DType.TIME);
        assertThat(keys).startsWith(Long.MIN_VALUE).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void theLastLineCanChangeTheType() throws IOException {
        double[] numbers =
                read("3\n".repeat(300_000) + "nan\n0.5", null).array().toDoubleArray();
        assertThat(Arrays.copyOfRange(numbers, 299_999, 300_002)).containsExactly(3, Double.NaN, 0.5);
    }

    @Test
    void manyBlocksKeepTheirOrder() throws IOException {
        String text =
                LongStream.range(-300_000, 300_000).mapToObj(n -> n + "\n").collect(Collectors.joining());
        assertThat(print(read(text, null)).equals(text)).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void whatIsPrintedReadsBackAsTheSameBits(DType dtype) throws IOException {
        var random = new Random(1);
        MemorySegment data = Segments.allocate(20_000L * dtype.bytes());
        for (int i = 0; i < 20_000; i++) {
            long bits = dtype == DType.F64 && i % 2 == 0
                    ? Double.doubleToLongBits(random.nextInt() * Math.pow(10, random.nextInt(-16, 10)))
                    : random.nextLong();
            Segments.set(data, dtype.bytes(), i, isNaN(dtype, bits) ? 0 : bits);
        }
        String text = print(new ArrayFile(Format.TEXT, ElementType.of(dtype), List.of(20_000L), data));
        ArrayFile again = read(text, dtype == DType.F64 ? null : dtype);
        assertThat(again.data().mismatch(data)).isEqualTo(-1);
    }

    private static boolean isNaN(DType dtype, long bits) {
        return switch (dtype) {
            case F16 -> Float.isNaN(Float.float16ToFloat((short) bits));
            case F32 -> Float.isNaN(Float.intBitsToFloat((int) bits));
            case F64 -> Double.isNaN(Double.longBitsToDouble(bits));
            default -> false;
        };
    }
}

package io.warmsort.cli.files;

import com.google.common.primitives.Longs;
import io.warmsort.client.Array;
import io.warmsort.client.DType;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An array in memory, little-endian and row-major, with what it takes to write it as the file had it. */
public final class ArrayFile {
    private final Format format;
    private final ElementType type;
    private final List<Long> shape;
    private final List<MemorySegment> parts;
    private @Nullable FileRegion region;
    private boolean partOfTable;
    private Supplier<Stream<String>> spellings = Stream::empty;
    private Predicate<String> alters = _ -> false;

    ArrayFile(Format format, ElementType type, List<Long> shape, MemorySegment data) {
        this(format, type, shape, List.of(data));
    }

    ArrayFile(Format format, ElementType type, List<Long> shape, List<MemorySegment> parts) {
        this.format = format;
        this.type = type;
        this.shape = shape;
        this.parts = parts;
    }

    /** Says that the elements lie in a file just as they do in memory. Reading that is quicker than its mapping. */
    ArrayFile lyingIn(FileRegion region) {
        this.region = region;
        return this;
    }

    /** Says that the file holds more: a header, or other columns. */
    ArrayFile asPartOfTable() {
        partOfTable = true;
        return this;
    }

    /** Says how a text spelt its numbers, and which of them an element does not hold in full. */
    ArrayFile spelt(Supplier<Stream<String>> spellings, Predicate<String> alters) {
        this.spellings = spellings;
        this.alters = alters;
        return this;
    }

    /** Slow, and seldom wanted. */
    Optional<String> firstAltered() {
        return spellings.get().filter(alters).findFirst();
    }

    Optional<String> firstWithLeadingZero() {
        return spellings.get().filter(NumberParser::hasLeadingZero).findFirst();
    }

    boolean isPartOfTable() {
        return partOfTable;
    }

    Format format() {
        return format;
    }

    /** Empty for a lone number. */
    List<Long> shape() {
        return shape;
    }

    ElementType type() {
        return type;
    }

    DType dtype() {
        return type.dtype();
    }

    MemorySegment firstPart() {
        return parts.getFirst();
    }

    /** In one piece, which for long text takes a copy. */
    MemorySegment data() {
        if (parts.size() == 1) {
            return parts.getFirst();
        }
        MemorySegment data = Segments.allocate(array().byteSize());
        array().copyTo(Array.wrap(dtype(), Segments.buffers(List.of(data)), array().shape()));
        return data;
    }

    public Array array() {
        long[] extents = Longs.toArray(shape);
        return region == null
                ? Array.wrap(type.dtype(), Segments.buffers(parts), extents)
                : Array.over(region, type.dtype(), extents);
    }
}

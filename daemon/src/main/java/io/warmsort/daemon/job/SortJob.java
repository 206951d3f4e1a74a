package io.warmsort.daemon.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A sort as its caller asked for it.
 *
 * @param axis negative to count from the last
 */
public record SortJob(
        Input keys,
        Optional<Input> values,
        Optional<Input> segmentOffsets,
        int axis,
        boolean descending,
        Nans nans,
        SortWants wants,
        SortMethod method) {
    private static final int MOST_SEGMENTS = 1 << 27;

    public SortJob {
        int axes = keys.shape().size();
        if (axis < -axes || axis >= axes) {
            throw JobException.invalid(
                    "axis", "axis is %d, but the keys have the shape %s".formatted(axis, keys.shape()));
        }
        axis = Math.floorMod(axis, axes);
        if (values.isPresent()) {
            requireOnePerKey(values.get(), keys);
        } else {
            Slice.refuse(wants.valuesOut(), "there are no values");
        }
        if (!wants.keys() && values.isEmpty() && wants.indexType().isEmpty()) {
            throw JobException.invalid("omit_keys", "omit_keys leaves nothing to return: give index_dtype or values");
        }
        if (segmentOffsets.isPresent()) {
            Offsets.requireShape(segmentOffsets.get(), "segments", MOST_SEGMENTS);
            if (axes > 1) {
                throw JobException.invalid(
                        "segment_offsets",
                        "segment_offsets needs keys of one axis, but they have the shape " + keys.shape());
            }
        }
    }

    /**
     * What an engine must do.
     *
     * @param offsets a private copy of the segment offsets, if the job has any
     */
    public SortSpec spec(Optional<long[]> offsets) {
        offsets.ifPresent(numbers -> Offsets.requireSpan("segment_offsets", numbers, keys.count(), "keys"));
        Rows rows = offsets.<Rows>map(Rows.Ragged::new).orElseGet(this::rowsAlongAxis);
        wants.indexType().ifPresent(type -> requireRoomForIndices(type, rows.longest()));
        long valueBytes =
                values.map(array -> valueWidth() * array.type().bytes()).orElse(0L);
        int indexBytes = wants.indexType().map(DType::bytes).orElse(0);
        return new SortSpec(
                keys.type(),
                descending,
                nans,
                rows,
                wants.limit().orElse(SortSpec.ALL),
                wants.keys(),
                indexBytes,
                valueBytes);
    }

    /** The elements of one value. */
    public long valueWidth() {
        return values.map(array -> product(
                        array.shape(), keys.shape().size(), array.shape().size()))
                .orElse(0L);
    }

    /** The most keys that the result can have, whatever the segment offsets turn out to be. */
    public long mostKept() {
        long limit = wants.limit().orElse(SortSpec.ALL);
        return segmentOffsets
                .map(offsets -> (long) Math.min((double) keys.count(), (double) (offsets.count() - 1) * (double) limit))
                .orElseGet(() -> rowsAlongAxis().cutTo(limit).keys());
    }

    public boolean returnsOffsets() {
        return segmentOffsets.isPresent() && wants.limit().isPresent();
    }

    /** The shape that the keys or the values have once their rows are cut to these. */
    public List<Long> resultShape(Input array, Rows kept) {
        List<Long> shape = new ArrayList<>(array.shape());
        shape.set(axis, segmentOffsets.isPresent() ? kept.keys() : kept.longest());
        return shape;
    }

    private Rows rowsAlongAxis() {
        List<Long> shape = keys.shape();
        return new Rows.Even(product(shape, 0, axis), shape.get(axis), product(shape, axis + 1, shape.size()));
    }

    private static long product(List<Long> shape, int from, int to) {
        return shape.subList(from, to).stream().reduce(1L, (a, b) -> a * b);
    }

    private static void requireOnePerKey(Input values, Input keys) {
        int axes = keys.shape().size();
        List<Long> shape = values.shape();
        if (shape.size() < axes
                || !shape.subList(0, axes).equals(keys.shape())
                || product(shape, axes, shape.size()) == 0) {
            throw JobException.invalid(
                    "values.shape",
                    "values.shape is %s, but must give one value to each key, and the keys have the shape %s"
                            .formatted(shape, keys.shape()));
        }
    }

    private static void requireRoomForIndices(DType type, long rowLength) {
        long most = switch (type) {
            case I32 -> 1L << 31;
            case U32 -> 1L << 32;
            default -> Long.MAX_VALUE;
        };
        if (rowLength > most) {
            throw JobException.invalid(
                    "index_dtype",
                    "index_dtype is %s, which cannot number a row of %d keys: use i64".formatted(type, rowLength));
        }
    }
}

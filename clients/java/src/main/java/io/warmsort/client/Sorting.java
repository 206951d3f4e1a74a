package io.warmsort.client;

import io.warmsort.v1.RunRequest;
import io.warmsort.v1.RunResponse.PartCase;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.SortResponse;
import io.warmsort.v1.TraceRequest;
import io.warmsort.v1.TraceResponse;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Carries sort jobs to the server, by the transport that suits their size. */
final class Sorting {
    private final Connection connection;

    Sorting(Connection connection) {
        this.connection = connection;
    }

    JobStats sort(Array keys, Array out, SortOptions options) {
        if (Messages.fitsInline(keys.byteSize()) || !out.sharesMemoryWith(keys)) {
            return sort(SortJob.of(keys), options, (part, dtype, shape) -> filler(out, Layout.of(dtype, shape)));
        }
        // A stream can break halfway, and must not take the only copy of the keys with it.
        SortResult sorted = sort(SortJob.of(keys), options);
        sorted.keys().layout().requireSame(out.layout(), "out");
        sorted.keys().copyTo(out);
        return sorted.stats();
    }

    private static ChunkConsumer<RuntimeException> filler(Array out, Layout result) {
        result.requireSame(out.layout(), "out");
        return out.filler();
    }

    SortResult sort(SortJob job, SortOptions options) {
        return collect(consumer -> sort(job, options, consumer));
    }

    <E extends Exception> JobStats sort(SortJob job, SortOptions options, SortConsumer<E> consumer) throws E {
        Array[] inputs = Stream.of(job.segmentOffsets, job.keys, job.values)
                .filter(Objects::nonNull)
                .toArray(Array[]::new);
        long indexBytes = job.indexType == null ? 0 : job.keys.length() * job.indexType.bytes();
        boolean inline =
                Messages.fitsInline(Stream.of(inputs).mapToLong(Array::byteSize).sum() + indexBytes);
        Function<Array, io.warmsort.v1.Array> encode = inline ? Messages::inline : Messages::streamed;

        SortRequest.Builder request =
                options.request().setKeys(encode.apply(job.keys)).setOmitKeys(job.omitKeys);
        if (job.values != null) {
            request.setValues(encode.apply(job.values));
        }
        if (job.segmentOffsets != null) {
            request.setSegmentOffsets(encode.apply(job.segmentOffsets));
        }
        if (job.indexType != null) {
            request.setIndexDtype(Messages.encode(job.indexType));
        }
        return inline ? unary(request, consumer) : stream(request, consumer, inputs);
    }

    SortResult sort(DeviceSortJob job, SortOptions options) {
        SortRequest.Builder request =
                options.request().setKeys(job.keys.message()).setOmitKeys(true);
        job.requireRoom(request);
        if (job.values != null) {
            request.setValues(job.values.message());
        }
        job.outputs.forEach((part, out) -> {
            switch (part) {
                case KEYS -> request.setKeysOut(out.start()).setOmitKeys(false);
                case VALUES -> request.setValuesOut(out.start());
                default -> request.setIndicesOut(out.start()).setIndexDtype(Messages.encode(out.dtype()));
            }
        });
        Array offsets = job.segmentOffsets;
        return collect(consumer -> offsets == null
                ? unary(request, consumer)
                : stream(request.setSegmentOffsets(Messages.streamed(offsets)), consumer, offsets));
    }

    Trace trace(Array keys, SortOptions options) {
        if (!Messages.fitsInline(keys.byteSize())) {
            throw new IllegalArgumentException("a trace is for a few hundred keys, but there are " + keys.length());
        }
        SortRequest.Builder sort = options.request();
        var request = TraceRequest.newBuilder()
                .setKeys(Messages.inline(keys))
                .setDescending(sort.getDescending())
                .setEngine(sort.getEngine())
                .setAlgorithm(sort.getAlgorithm())
                .build();
        if (!sort.clearDescending().clearEngine().clearAlgorithm().build().equals(SortRequest.getDefaultInstance())) {
            throw new IllegalArgumentException("a trace takes only a direction, an engine and an algorithm");
        }
        TraceResponse response = connection.call(stub -> stub.trace(request));
        return new Trace(
                response.getStepsList().stream()
                        .map(step -> new Trace.Step(
                                step.getName(),
                                step.getSpan(),
                                step.getMask(),
                                step.getShift(),
                                step.getSwaps(),
                                Array.wrap(keys.dtype(), Messages.elements(step.getKeys(), keys.layout()))))
                        .toList(),
                Messages.decode(response.getStats()));
    }

    private static SortResult collect(Function<SortConsumer<RuntimeException>, JobStats> job) {
        Map<SortPart, Array> parts = new EnumMap<>(SortPart.class);
        JobStats stats =
                job.apply((part, dtype, shape) -> parts.computeIfAbsent(part, unused -> Array.allocate(dtype, shape))
                        .filler());
        return new SortResult(parts, stats);
    }

    private <E extends Exception> JobStats unary(SortRequest.Builder request, SortConsumer<E> consumer) throws E {
        SortResponse response = connection.call(stub -> stub.sort(request.build()));
        for (SortPart part : SortPart.values()) {
            io.warmsort.v1.Array array = partOf(response, part);
            if (array.hasRaw()) {
                Layout layout = Messages.layoutOf(array);
                consumer.begin(part, layout.dtype(), layout.extents()).accept(Messages.elements(array, layout));
            }
        }
        return Messages.decode(response.getStats());
    }

    private <E extends Exception> JobStats stream(
            SortRequest.Builder request, SortConsumer<E> consumer, Array... inputs) throws E {
        try (var call = new RunCall(connection)) {
            call.send(RunRequest.newBuilder().setSort(request), inputs);
            SortResponse response = call.next(PartCase.SORT).getSort();
            for (SortPart part : SortPart.values()) {
                io.warmsort.v1.Array array = partOf(response, part);
                if (array.hasStreamed()) {
                    Layout layout = Messages.layoutOf(array);
                    call.receive(layout, consumer.begin(part, layout.dtype(), layout.extents()));
                }
            }
            return call.finish();
        }
    }

    private static io.warmsort.v1.Array partOf(SortResponse response, SortPart part) {
        return switch (part) {
            case KEYS -> response.getKeys();
            case VALUES -> response.getValues();
            case INDICES -> response.getIndices();
            case SEGMENT_OFFSETS -> response.getSegmentOffsets();
        };
    }
}

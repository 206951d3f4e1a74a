package io.warmsort.client;

import io.warmsort.v1.RunRequest;
import io.warmsort.v1.RunResponse.PartCase;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.SortResponse;

/** Carries sort jobs to the server, by the transport that suits their size. */
final class Sorting {
    private final Connection connection;

    Sorting(Connection connection) {
        this.connection = connection;
    }

    JobStats sort(Array keys, Array out, SortOptions options) {
        keys.layout().requireSame(out.layout(), "out");
        if (Messages.fitsInline(keys.byteSize()) || !out.sharesMemoryWith(keys)) {
            return sort(keys, options, out.filler());
        }
        // A stream can break halfway, and must not take the only copy of the keys with it.
        Array sorted = Array.allocate(keys.layout());
        JobStats stats = sort(keys, options, sorted.filler());
        sorted.copyTo(out);
        return stats;
    }

    <E extends Exception> JobStats sort(Array keys, SortOptions options, ChunkConsumer<E> consumer) throws E {
        if (Messages.fitsInline(keys.byteSize())) {
            SortResponse response = unary(request(Messages.inline(keys), options));
            consumer.accept(Messages.elements(response.getKeys(), keys.layout()));
            return Messages.decode(response.getStats());
        }
        try (var call = new RunCall(connection)) {
            call.send(RunRequest.newBuilder().setSort(request(Messages.streamed(keys), options)), keys);
            call.next(PartCase.SORT);
            call.receive(keys.layout(), consumer);
            return call.finish();
        }
    }

    JobStats sort(DeviceArray keys, DeviceArray out, SortOptions options) {
        keys.layout().requireSame(out.layout(), "out");
        return Messages.decode(
                unary(request(keys.message(), options).setKeysOut(out.start())).getStats());
    }

    private SortResponse unary(SortRequest.Builder request) {
        return connection.call(stub -> stub.sort(request.build()));
    }

    private static SortRequest.Builder request(io.warmsort.v1.Array keys, SortOptions options) {
        return SortRequest.newBuilder()
                .setKeys(keys)
                .setDescending(options.isDescending())
                .setEngine(Messages.encode(options.engine()))
                .setAlgorithm(Messages.encode(options.algorithm()));
    }
}

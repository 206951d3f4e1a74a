package io.warmsort.client;

import io.warmsort.v1.MatchPairsRequest;
import io.warmsort.v1.MatchRequest;
import io.warmsort.v1.MatchResponse;
import io.warmsort.v1.PairBatch;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.RunResponse;
import io.warmsort.v1.RunResponse.PartCase;
import org.jspecify.annotations.Nullable;

/** Carries matching jobs to the server, by the transport that suits their size. */
final class Matching {
    /** Two indices, two distances and one match. */
    private static final int RESULT_BYTES_PER_QUERY = 24;

    /** Fills an array with a result's data, from the message that announces it or from the stream. */
    private interface Receiver {
        void fill(io.warmsort.v1.Array message, Array out);
    }

    private final Connection connection;

    Matching(Connection connection) {
        this.connection = connection;
    }

    Matched match(Array query, Array train, MatchOptions options) {
        if (Messages.fitsInline(query.byteSize() + train.byteSize()) && resultFitsInline(query.layout())) {
            return unary(request(Messages.inline(query), Messages.inline(train), options));
        }
        return stream(request(Messages.streamed(query), Messages.streamed(train), options), query, train);
    }

    Matched match(DeviceArray query, DeviceArray train, MatchOptions options) {
        MatchRequest request = request(query.message(), train.message(), options);
        return resultFitsInline(query.layout()) ? unary(request) : stream(request);
    }

    <E extends Exception> JobStats matchPairs(
            DescriptorSets sets, int[] pairs, MatchOptions options, PairConsumer<E> consumer) throws E {
        if (pairs.length % 2 != 0) {
            throw new IllegalArgumentException(
                    "pairs holds two set numbers for each pair, but its length is " + pairs.length);
        }
        Array pairList = Array.of(pairs, pairs.length / 2, 2).as(DType.U32);
        var request = MatchPairsRequest.newBuilder()
                .setDescriptors(sets.rows().message())
                .setSetOffsets(Messages.inline(sets.offsets()))
                .setPairs(Messages.streamed(pairList))
                .setOptions(options.message());
        try (var call = new RunCall(connection)) {
            call.send(RunRequest.newBuilder().setMatchPairs(request), pairList);
            RunResponse part = call.next();
            for (; part.hasPairBatch(); part = call.next()) {
                PairBatch batch = part.getPairBatch();
                MatchResult results =
                        receive(batch.getIndices(), batch.getDistances(), batch.getMatches(), chunksOf(call));
                long firstQuery = 0;
                long firstMatch = 0;
                for (int i = 0; i < batch.getPairsCount(); i++) {
                    int pair = (int) batch.getPairs(i);
                    long queries = sets.rowCount(pairs[2 * pair]);
                    long matches = batch.hasMatches() ? batch.getMatchCounts(i) : 0;
                    consumer.accept(pair, results.slice(firstQuery, queries, firstMatch, matches));
                    firstQuery += queries;
                    firstMatch += matches;
                }
            }
            return call.finish(part);
        }
    }

    private Matched unary(MatchRequest request) {
        MatchResponse response = connection.call(stub -> stub.match(request));
        return new Matched(
                receive(response, (message, out) -> out.write(0, Messages.elements(message, out.layout()))),
                Messages.decode(response.getStats()));
    }

    private Matched stream(MatchRequest request, Array... streamed) {
        try (var call = new RunCall(connection)) {
            call.send(RunRequest.newBuilder().setMatch(request), streamed);
            return new Matched(receive(call.next(PartCase.MATCH).getMatch(), chunksOf(call)), call.finish());
        }
    }

    private static Receiver chunksOf(RunCall call) {
        return (message, out) -> call.receive(out.layout(), out.filler());
    }

    private static MatchResult receive(MatchResponse response, Receiver receiver) {
        return receive(response.getIndices(), response.getDistances(), response.getMatches(), receiver);
    }

    private static MatchResult receive(
            io.warmsort.v1.Array indices,
            io.warmsort.v1.Array distances,
            io.warmsort.v1.Array matches,
            Receiver receiver) {
        // Read as signed, the wire's missing neighbour is -1.
        return new MatchResult(
                receive(indices, DType.I32, receiver),
                receive(distances, DType.F32, receiver),
                receive(matches, DType.I32, receiver));
    }

    private static @Nullable Array receive(io.warmsort.v1.Array message, DType dtype, Receiver receiver) {
        if (message.getDataCase() == io.warmsort.v1.Array.DataCase.DATA_NOT_SET) {
            return null;
        }
        Array out = Array.allocate(new Layout(dtype, message.getShapeList()));
        receiver.fill(message, out);
        return out;
    }

    private static boolean resultFitsInline(Layout query) {
        return Messages.fitsInline(query.shape().get(0) * RESULT_BYTES_PER_QUERY);
    }

    private static MatchRequest request(io.warmsort.v1.Array query, io.warmsort.v1.Array train, MatchOptions options) {
        return MatchRequest.newBuilder()
                .setQuery(query)
                .setTrain(train)
                .setOptions(options.message())
                .build();
    }
}

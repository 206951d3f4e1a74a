package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.ints;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.streamed;
import static io.warmsort.daemon.rpc.Requests.uints;
import static io.warmsort.daemon.rpc.Requests.zeros;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_AUTO;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_DEVICE;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_HOST;
import static io.warmsort.workloads.KeyType.I64;
import static io.warmsort.workloads.KeyType.U32;
import static io.warmsort.workloads.KeyType.U8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Status.Code;
import io.warmsort.ffi.DriverException;
import io.warmsort.v1.Array;
import io.warmsort.v1.BufferKind;
import io.warmsort.v1.Engine;
import io.warmsort.v1.MatchOptions;
import io.warmsort.v1.MatchPairsRequest;
import io.warmsort.v1.MatchRequest;
import io.warmsort.v1.MatchResponse;
import io.warmsort.v1.PairBatch;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.RunResponse;
import io.warmsort.v1.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MatchPairsTest extends DaemonFixture {
    private static final int WIDTH = 512;
    private static final int SETS = 24;

    /** Sets of 0 to 46 rows. */
    private static final long[] OFFSETS =
            LongStream.rangeClosed(0, SETS).map(set -> set * (set - 1)).toArray();

    private static final int ROWS = (int) OFFSETS[SETS];
    private static final ByteString DESCRIPTORS = randomBytes(ROWS * WIDTH);
    private static final long[] PAIRS = new Random(1).longs(2 * 300, 0, SETS).toArray();
    private static final MatchOptions FILTER =
            MatchOptions.newBuilder().setCrossCheck(true).setKeepNeighbors(true).build();

    private static RunRequest.Builder header(
            Array.Builder descriptors, long[] offsets, long[] pairs, MatchOptions options) {
        return RunRequest.newBuilder()
                .setMatchPairs(MatchPairsRequest.newBuilder()
                        .setDescriptors(descriptors)
                        .setSetOffsets(ints(I64, offsets))
                        .setPairs(uints(U32, pairs).addShape(pairs.length / 2).addShape(2))
                        .setOptions(options));
    }

    private static MatchOptions on(Engine engine) {
        return FILTER.toBuilder().setEngine(engine).build();
    }

    private static Array.Builder set(long number) {
        int first = (int) OFFSETS[(int) number];
        int end = (int) OFFSETS[(int) number + 1];
        return array(U8, end - first, WIDTH).setRaw(DESCRIPTORS.substring(first * WIDTH, end * WIDTH));
    }

    /** Every pair must come once, with what matching it alone gives. */
    private void assertEachPairIsRight(Client.Reply reply) throws Exception {
        var chunks = reply.chunks().newInput();
        List<Long> seen = new ArrayList<>();
        for (RunResponse message : reply.messages()) {
            PairBatch batch = message.getPairBatch();
            List<MatchResponse> alone = new ArrayList<>();
            for (long position : batch.getPairsList()) {
                alone.add(client.stub.match(MatchRequest.newBuilder()
                        .setQuery(set(PAIRS[2 * (int) position]))
                        .setTrain(set(PAIRS[2 * (int) position + 1]))
                        .setOptions(on(Engine.ENGINE_CPU))
                        .build()));
            }
            seen.addAll(batch.getPairsList());
            assertThat(batch.getMatchCountsList())
                    .isEqualTo(alone.stream()
                            .map(pair -> pair.getMatches().getShape(0))
                            .toList());
            for (Function<MatchResponse, Array> part : List.<Function<MatchResponse, Array>>of(
                    MatchResponse::getIndices, MatchResponse::getDistances, MatchResponse::getMatches)) {
                ByteString expected = ByteString.copyFrom(
                        alone.stream().map(part).map(Array::getRaw).toList());
                assertThat(chunks.readNBytes(expected.size())).isEqualTo(expected.toByteArray());
            }
        }
        assertThat(chunks.read()).isEqualTo(-1);
        assertThat(seen)
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, PAIRS.length / 2).boxed().toList());
    }

    @Test
    void residentSetsAreUploadedOnceAndManyPairsShareARun() throws Exception {
        start(256 * MIB, 256 * MIB, vulkan.driver());
        var sets = client.upload(BUFFER_KIND_AUTO, DESCRIPTORS);
        var header = header(array(U8, ROWS, WIDTH).setBuffer(sets.at(0)), OFFSETS, PAIRS, FILTER);
        client.run(header);
        var reply = client.run(header);
        assertThat(vulkan.hostTrafficBytes).hasValue(DESCRIPTORS.size());
        assertThat(vulkan.runs).hasValue(2);
        assertThat(reply.stats().getTransport()).isEqualTo(Transport.TRANSPORT_DEVICE_BUFFER);
        assertEachPairIsRight(reply);
    }

    @ParameterizedTest
    @EnumSource(names = {"ENGINE_CPU", "ENGINE_VULKAN"})
    void setsMayBeStreamedOrInAnyBuffer(Engine engine) throws Exception {
        startWithGpu();
        assertEachPairIsRight(client.run(header(streamed(U8, ROWS, WIDTH), OFFSETS, PAIRS, on(engine)), DESCRIPTORS));
        for (BufferKind kind : List.of(BUFFER_KIND_HOST, BUFFER_KIND_DEVICE)) {
            var sets = client.upload(kind, zeros(7).concat(DESCRIPTORS));
            assertEachPairIsRight(
                    client.run(header(array(U8, ROWS, WIDTH).setBuffer(sets.at(7)), OFFSETS, PAIRS, on(engine))));
        }
    }

    @Test
    void setsBeyondTheDeviceGoInBlocks() throws Exception {
        int budget = DESCRIPTORS.size() * 3 / 4;
        start(budget, 256 * MIB, vulkan.driver());
        var options = on(Engine.ENGINE_VULKAN);
        assertEachPairIsRight(client.run(header(streamed(U8, ROWS, WIDTH), OFFSETS, PAIRS, options), DESCRIPTORS));
        assertThat(vulkan.hostTrafficBytes).hasValueLessThan(10L * DESCRIPTORS.size());
        var sets = client.upload(BUFFER_KIND_AUTO, DESCRIPTORS);
        assertEachPairIsRight(
                client.run(header(array(U8, ROWS, WIDTH).setBuffer(sets.at(0)), OFFSETS, PAIRS, options)));
        assertThat(vulkan.peakBytes).hasValueLessThanOrEqualTo(budget);
    }

    @Test
    void aLongListIsStreamedAndAnsweredWhole() throws Exception {
        startWithoutGpu();
        int count = 600_000;
        var header = header(array(U8, 0, 1).setRaw(zeros(0)), new long[2], new long[0], FILTER);
        header.getMatchPairsBuilder().setPairs(streamed(U32, count, 2));
        var positions = client.run(header, zeros(8 * count)).messages().stream()
                .flatMap(message -> message.getPairBatch().getPairsList().stream())
                .mapToLong(Long::longValue)
                .sorted()
                .toArray();
        assertThat(positions).isEqualTo(LongStream.range(0, count).toArray());
    }

    @Test
    void theDeviceWaitsForASlowReaderAndStopsForOneThatLeaves() throws Exception {
        start(256 * MIB, 16 * MIB, vulkan.driver());
        int rows = 1 << 16;
        long[] pairs = LongStream.range(0, 2 * 1000).map(i -> i % 2).toArray();
        var options = MatchOptions.newBuilder().setEngine(Engine.ENGINE_VULKAN).build();
        var call = client.begin(
                header(streamed(U8, rows + 1, 1), new long[] {0, rows, rows + 1}, pairs, options),
                randomBytes(rows + 1));
        call.halfClose();
        assertThat(call.read().getPairBatch().getIndices().getShape(0)).isEqualTo(rows);
        Thread.sleep(1000);
        assertThat(vulkan.runs).hasValueBetween(2, 20);
        call.cancel("enough", null);
        eventually(() -> client.usedBytes() == 0);
        assertThat(vulkan.runs).hasValueLessThan(30);
    }

    @Test
    void aFailureInALaterBatchEndsTheCall() throws Exception {
        start(DESCRIPTORS.size(), 256 * MIB, vulkan.driver());
        vulkan.midRun = _ -> {
            if (vulkan.runs.get() == 3) {
                throw new DriverException("vkQueueSubmit failed: VK_ERROR_DEVICE_LOST", false);
            }
        };
        failure(
                Code.INTERNAL,
                "VK_ERROR_DEVICE_LOST",
                () -> client.run(header(streamed(U8, ROWS, WIDTH), OFFSETS, PAIRS, FILTER), DESCRIPTORS));
    }

    @Test
    void badListsAreRefusedByField() throws Exception {
        startWithoutGpu();
        var rows = array(U8, 3, 1).setRaw(zeros(3));
        long[] pair = {0, 0};
        invalid("set_offsets[0]", "must be 0", () -> client.run(header(rows, new long[] {1, 3}, pair, FILTER)));
        invalid("set_offsets[2]", "less than", () -> client.run(header(rows, new long[] {0, 2, 1, 3}, pair, FILTER)));
        invalid(
                "set_offsets[1]",
                "is 7, but there are only 3",
                () -> client.run(header(rows, new long[] {0, 7}, pair, FILTER)));
        invalid("set_offsets", "[sets + 1]", () -> client.run(header(rows, new long[0], pair, FILTER)));
        invalid(
                "pairs[1]",
                "names set 4294967295",
                () -> client.run(header(rows, new long[] {0, 3}, new long[] {0, 0, 0, 0xffffffffL}, FILTER)));
        assertThat(client.run(header(rows, new long[] {0, 3}, new long[0], FILTER))
                        .messages())
                .singleElement()
                .matches(RunResponse::hasStats);
    }
}

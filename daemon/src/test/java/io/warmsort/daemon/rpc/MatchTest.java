package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.floats;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.streamed;
import static io.warmsort.daemon.rpc.Requests.uints;
import static io.warmsort.daemon.rpc.Requests.zeros;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_DEVICE;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_HOST;
import static io.warmsort.workloads.KeyType.F32;
import static io.warmsort.workloads.KeyType.U32;
import static io.warmsort.workloads.KeyType.U8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Status.Code;
import io.warmsort.v1.Array;
import io.warmsort.v1.Engine;
import io.warmsort.v1.MatchOptions;
import io.warmsort.v1.MatchRequest;
import io.warmsort.v1.MatchResponse;
import io.warmsort.v1.Metric;
import io.warmsort.v1.RunRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MatchTest extends DaemonFixture {
    private static Array.Builder column(long... values) {
        return uints(U8, values).addShape(values.length).addShape(1);
    }

    private static MatchRequest.Builder request(
            Array.Builder query, Array.Builder train, MatchOptions.Builder options) {
        return MatchRequest.newBuilder().setQuery(query).setTrain(train).setOptions(options);
    }

    private static MatchOptions.Builder options() {
        return MatchOptions.newBuilder();
    }

    private MatchResponse match(MatchRequest.Builder request) throws Exception {
        return client.stub.match(request.build());
    }

    @Test
    void literalsMatch() throws Exception {
        startWithoutGpu();
        var hamming = match(request(column(0), column(255, 3, 5), options().setMetric(Metric.METRIC_HAMMING)));
        assertThat(hamming.getIndices())
                .isEqualTo(uints(U32, 1, 2).addShape(1).addShape(2).build());
        assertThat(hamming.getDistances().getLiteral().getFloatsList()).containsExactly(2.0, 2.0);
        assertThat(hamming.hasMatches()).isFalse();

        var mutual = match(request(column(0, 3), column(1, 7), options().setCrossCheck(true)));
        assertThat(mutual.getMatches().getLiteral().getUintsList()).containsExactly(0L, 0L);
        assertThat(mutual.hasIndices()).isFalse();

        var lone = match(request(column(2), column(5), options().setRatio(0.8).setKeepNeighbors(true)));
        assertThat(lone.getIndices().getLiteral().getUintsList()).containsExactly(0L, 0xffffffffL);
        assertThat(lone.getDistances().getLiteral().getFloatsList()).containsExactly(9.0, Double.POSITIVE_INFINITY);
        assertThat(lone.getMatches().getShapeList()).containsExactly(1L, 2L);

        assertThat(match(request(column(2), column(), options()))
                        .getIndices()
                        .getLiteral()
                        .getUintsList())
                .containsExactly(0xffffffffL, 0xffffffffL);
        assertThat(match(request(column(), column(1), options())).getIndices().getShapeList())
                .containsExactly(0L, 2L);
    }

    @ParameterizedTest
    @EnumSource(names = {"ENGINE_CPU", "ENGINE_VULKAN"})
    void everyTransportGivesTheSameBytes(Engine engine) throws Exception {
        startWithGpu();
        ByteString query = randomBytes(300 * 61);
        ByteString train = randomBytes(200 * 61);
        var options = options().setCrossCheck(true).setKeepNeighbors(true).setEngine(engine);
        var inline = match(
                request(array(U8, 300, 61).setRaw(query), array(U8, 200, 61).setRaw(train), options));
        ByteString neighbors =
                inline.getIndices().getRaw().concat(inline.getDistances().getRaw());
        ByteString all = neighbors.concat(inline.getMatches().getRaw());
        assertThat(all.size()).isGreaterThan(300 * 16);

        var header = RunRequest.newBuilder().setMatch(request(streamed(U8, 300, 61), streamed(U8, 200, 61), options));
        var reply = client.run(header, query, train);
        assertThat(reply.chunks()).isEqualTo(all);
        assertThat(reply.stats().getEngine()).isEqualTo(engine);

        var sets = client.upload(BUFFER_KIND_DEVICE, query.concat(train));
        var out = client.allocate(BUFFER_KIND_DEVICE, 300 * 24);
        var resident = match(request(
                        array(U8, 300, 61).setBuffer(sets.at(0)),
                        array(U8, 200, 61).setBuffer(sets.at(query.size())),
                        options)
                .setIndicesOut(out.at(0))
                .setDistancesOut(out.at(2400))
                .setMatchesOut(out.at(4800)));
        assertThat(resident.getMatches().getShapeList())
                .isEqualTo(inline.getMatches().getShapeList());
        assertThat(client.read(out, 0, 300 * 24)).isEqualTo(all.concat(zeros(300 * 24 - all.size())));
    }

    @Test
    void badRequestsAreRefusedByField() throws Exception {
        startWithoutGpu();
        var out = client.allocate(BUFFER_KIND_HOST, 100);
        invalid("query.shape", "[rows, width]", () -> match(request(uints(U8, 1), column(1), options())));
        invalid(
                "train.shape",
                "rows of 2",
                () -> match(request(column(1), array(U8, 1, 2).setRaw(zeros(2)), options())));
        invalid(
                "train.dtype",
                "train is f32",
                () -> match(request(column(1), array(F32, 1, 1).setRaw(zeros(4)), options())));
        invalid(
                "train",
                "row 1 of train",
                () -> match(request(
                        floats(F32, 1.0).addShape(1).addShape(1),
                        floats(F32, 1.0, Double.NaN).addShape(2).addShape(1),
                        options())));
        refused(
                Code.UNIMPLEMENTED,
                "options.engine",
                "opencl",
                () -> match(request(column(1), column(1), options().setEngine(Engine.ENGINE_OPENCL))));
        invalid(
                "ratio",
                "-1",
                () -> match(request(column(1), column(1), options().setRatio(-1))));
        invalid(
                "matches_out",
                "only a filter",
                () -> match(request(column(1), column(1), options()).setMatchesOut(out.at(0))));
        invalid(
                "indices_out",
                "keep_neighbors",
                () -> match(request(column(1), column(1), options().setRatio(1)).setIndicesOut(out.at(0))));
        invalid(
                "distances_out",
                "overlaps indices_out",
                () -> match(request(column(1), column(1), options())
                        .setIndicesOut(out.at(0))
                        .setDistancesOut(out.at(4))));
        invalid(
                "indices_out",
                "use Run",
                () -> match(request(array(U8, MIB, 1).setRaw(zeros(MIB)), column(1), options())));
    }
}

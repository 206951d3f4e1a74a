package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.chunk;
import static io.warmsort.daemon.rpc.Requests.floats;
import static io.warmsort.daemon.rpc.Requests.ints;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.daemon.rpc.Requests.sorted;
import static io.warmsort.daemon.rpc.Requests.streamed;
import static io.warmsort.daemon.rpc.Requests.uints;
import static io.warmsort.daemon.rpc.Requests.zeros;
import static io.warmsort.workloads.KeyType.F16;
import static io.warmsort.workloads.KeyType.F32;
import static io.warmsort.workloads.KeyType.F64;
import static io.warmsort.workloads.KeyType.I32;
import static io.warmsort.workloads.KeyType.I64;
import static io.warmsort.workloads.KeyType.I8;
import static io.warmsort.workloads.KeyType.TIME;
import static io.warmsort.workloads.KeyType.U16;
import static io.warmsort.workloads.KeyType.U64;
import static io.warmsort.workloads.KeyType.U8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.grpc.Status.Code;
import io.warmsort.protocol.Wire;
import io.warmsort.v1.Array;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.Transport;
import io.warmsort.workloads.KeyType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SortTest extends DaemonFixture {
    private Array sort(SortRequest.Builder request) throws Exception {
        return client.stub.sort(request.build()).getKeys();
    }

    @Test
    void literalsComeBackAsLiterals() throws Exception {
        startWithoutGpu();
        assertThat(sort(sortOf(ints(I8, 1, -128, 127, 0))))
                .isEqualTo(ints(I8, -128, 0, 1, 127).addShape(4).build());
        assertThat(sort(sortOf(uints(U64, -1, 3, 0))).getLiteral().getUintsList())
                .containsExactly(0L, 3L, -1L);
        assertThat(sort(sortOf(uints(U16, 65535, 3))).getLiteral().getUintsList())
                .containsExactly(3L, 65535L);
        assertThat(sort(sortOf(ints(TIME, Long.MIN_VALUE, 5, -5))).getLiteral().getIntsList())
                .containsExactly(-5L, 5L, Long.MIN_VALUE);
        for (KeyType type : List.of(F16, F32, F64)) {
            var keys = floats(type, -0.0, Double.NaN, -1.5, 0.0, Double.POSITIVE_INFINITY);
            assertThat(sort(sortOf(keys).setDescending(true)).getLiteral())
                    .isEqualTo(floats(type, Double.POSITIVE_INFINITY, 0.0, -0.0, -1.5, Double.NaN)
                            .getLiteral());
        }
        assertThat(sort(sortOf(ints(I32))).getShapeList()).containsExactly(0L);
    }

    @Test
    void aLiteralIsRoundedToF16Once() throws Exception {
        startWithoutGpu();
        assertThat(sort(sortOf(floats(F16, 1 + 0x1p-11 + 0x1p-40, 1 + 0x1p-11)))
                        .getLiteral()
                        .getFloatsList())
                .containsExactly(1.0, 1 + 0x1p-10);
    }

    @ParameterizedTest
    @EnumSource(KeyType.class)
    void everyTypeSortsInlineAndStreamed(KeyType type) throws Exception {
        startWithGpu();
        for (int count : new int[] {0, 1, 20_001}) {
            ByteString keys = randomBytes(count * type.bytes());
            assertThat(sort(sortOf(array(type).setRaw(keys))).getRaw()).isEqualTo(sorted(type, false, keys));
            var reply = client.sort(sortOf(streamed(type, count)).setDescending(true), keys);
            assertThat(reply.messages().getFirst().getSort().getKeys())
                    .isEqualTo(streamed(type, count).build());
            assertThat(reply.chunks()).isEqualTo(sorted(type, true, keys));
        }
    }

    @Test
    void anArrayAboveTheMessageLimitStreams() throws Exception {
        startWithoutGpu();
        ByteString keys = randomBytes(4 * 1_048_577);
        var reply = client.sort(sortOf(streamed(F32, 1_048_577)), keys);
        assertThat(reply.chunks()).isEqualTo(sorted(F32, false, keys));
        assertThat(reply.stats().getTransport()).isEqualTo(Transport.TRANSPORT_STREAMED);
        assertThat(reply.stats().getKernelTime()).isNotEqualTo(com.google.protobuf.Duration.getDefaultInstance());
    }

    @Test
    void chunksNeedNotEndAtElements() throws Exception {
        startWithoutGpu();
        ByteString keys = randomBytes(24);
        var reply = client.run(
                RunRequest.newBuilder().setSort(sortOf(streamed(I64, 3))), keys.substring(0, 5), keys.substring(5));
        assertThat(reply.chunks()).isEqualTo(sorted(I64, false, keys));
    }

    @Test
    void badArraysAreRefusedByField() throws Exception {
        startWithoutGpu();
        invalid("keys", "keys is missing", () -> sort(SortRequest.newBuilder()));
        invalid("keys", "has no data", () -> sort(sortOf(array(I32))));
        invalid("keys.dtype", "is missing", () -> sort(sortOf(ints(I32, 1).clearDtype())));
        invalid("keys.dtype", "is 99", () -> sort(sortOf(ints(I32, 1).setDtypeValue(99))));
        invalid("keys.raw", "has 7 bytes", () -> sort(sortOf(array(I32).setRaw(zeros(7)))));
        invalid(
                "keys.shape",
                "12 bytes of i32, but the data has 8",
                () -> sort(sortOf(array(I32, 3).setRaw(zeros(8)))));
        invalid(
                "keys.shape",
                "more than 2^52",
                () -> sort(sortOf(array(I32, 1L << 32, 1L << 32).setRaw(zeros(0)))));
        invalid("keys.shape", "18446744073709551615", () -> sort(sortOf(streamed(U8, -1))));
        invalid("keys.shape", "has 0 axes", () -> sort(sortOf(streamed(U8))));
        invalid("keys.literal", "in floats alone", () -> sort(sortOf(ints(F32, 1))));
        invalid("keys.literal.ints[1]", "128, which i8 cannot hold", () -> sort(sortOf(ints(I8, 1, 128))));
        invalid("keys.literal.uints[0]", "256, which u8 cannot hold", () -> sort(sortOf(uints(U8, 256))));
        invalid(
                "keys.literal.floats[1]",
                "65520.0, which f16 cannot hold",
                () -> sort(sortOf(floats(F16, 65519.0, 65520.0))));
        invalid("keys.literal.floats[0]", "-1.0E39, which f32 cannot hold", () -> sort(sortOf(floats(F32, -1e39))));
        invalid("keys", "only Run takes chunks", () -> sort(sortOf(streamed(U8, 1))));
        invalid("axis", "axis is 1", () -> sort(sortOf(ints(I8, 1)).setAxis(1)));
        invalid("keys_out", "use Run", () -> sort(sortOf(array(U8).setRaw(zeros(Wire.INLINE_BYTES + 1)))));
    }

    @Test
    void badStreamsAreRefused() throws Exception {
        startWithoutGpu();
        var header = RunRequest.newBuilder().setSort(sortOf(streamed(U8, 10)));
        invalid("keys", "ended after 4 of the 10 bytes", () -> client.run(header, zeros(4)));
        invalid("keys", "at least 11", () -> client.run(header, zeros(11)));
        invalid("chunk", "came after", () -> client.run(header, zeros(10), zeros(1)));
        invalid("header", "must start with a header", () -> client.run(chunk(zeros(1)).toBuilder()));
        invalid("header", "must start with a header", () -> Client.finish(client.stub.run()));
        for (RunRequest second : List.of(header.build(), chunk(zeros(0)), chunk(zeros(MIB + 1)))) {
            var call = client.begin(header);
            call.write(second);
            invalid("chunk", "chunk", () -> Client.finish(call));
        }
    }

    @Test
    void fieldsOfANewerContractAreNotIgnored() throws Exception {
        startWithoutGpu();
        var newer = UnknownFieldSet.newBuilder()
                .addField(99, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
                .build();
        refused(
                Code.UNIMPLEMENTED,
                "sort",
                "[99]",
                () -> sort(sortOf(ints(I32, 1)).setUnknownFields(newer)));
        refused(
                Code.UNIMPLEMENTED,
                "keys",
                "[99]",
                () -> sort(sortOf(ints(I32, 1).setUnknownFields(newer))));
        refused(
                Code.UNIMPLEMENTED,
                "algorithm",
                "algorithm",
                () -> sort(sortOf(ints(I32, 1)).setAlgorithmValue(99)));
    }
}

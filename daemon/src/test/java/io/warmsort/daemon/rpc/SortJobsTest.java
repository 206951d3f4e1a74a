package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.floats;
import static io.warmsort.daemon.rpc.Requests.ints;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.daemon.rpc.Requests.streamed;
import static io.warmsort.daemon.rpc.Requests.zeros;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_DEVICE;
import static io.warmsort.workloads.KeyType.F32;
import static io.warmsort.workloads.KeyType.I16;
import static io.warmsort.workloads.KeyType.I32;
import static io.warmsort.workloads.KeyType.I64;
import static io.warmsort.workloads.KeyType.U8;
import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Status.Code;
import io.warmsort.v1.Algorithm;
import io.warmsort.v1.Array;
import io.warmsort.v1.DType;
import io.warmsort.v1.Engine;
import io.warmsort.v1.Nans;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.SortResponse;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Indices, values, axes, segments and top-k, as the protocol carries them. */
class SortJobsTest extends DaemonFixture {
    private static final int COUNT = 30_000;

    @BeforeEach
    void startDaemon() throws IOException {
        startWithGpu();
    }

    private SortResponse sort(SortRequest.Builder request) throws Exception {
        return client.stub.sort(request.build());
    }

    private static Array shaped(Array.Builder array, long... shape) {
        return array.addAllShape(LongStream.of(shape).boxed().toList()).build();
    }

    private static SortRequest.Builder argsortOf(Array.Builder keys) {
        return sortOf(keys).setIndexDtype(DType.DTYPE_I64);
    }

    @Test
    void argsortIsStableAndPlacesNans() throws Exception {
        var request = argsortOf(floats(F32, 2.0, NaN, 0.0, -0.0, NaN, 2.0)).setOmitKeys(true);
        assertThat(sort(request).hasKeys()).isFalse();
        assertThat(sort(request).getIndices()).isEqualTo(shaped(ints(I64, 2, 3, 0, 5, 1, 4), 6));
        assertThat(sort(request.setDescending(true).setNans(Nans.NANS_FIRST).setIndexDtype(DType.DTYPE_I32))
                        .getIndices())
                .isEqualTo(shaped(ints(I32, 1, 4, 0, 5, 2, 3), 6));
        invalid("keys", "index 1", () -> sort(request.setNans(Nans.NANS_REJECT)));
    }

    @Test
    void topKAlongAnAxisCutsThatAxisOfEveryResult() throws Exception {
        var request = argsortOf(ints(I32, 5, 1, 3, 9, 4, 2).addShape(3).addShape(2))
                .setValues(shaped(ints(I16, 50, 51, 10, 11, 30, 31, 90, 91, 40, 41, 20, 21), 3, 2, 2))
                .setAxis(-2)
                .setLimit(2);
        var response = sort(request);
        assertThat(response.getKeys()).isEqualTo(shaped(ints(I32, 3, 1, 4, 2), 2, 2));
        assertThat(response.getIndices()).isEqualTo(shaped(ints(I64, 1, 0, 2, 2), 2, 2));
        assertThat(response.getValues()).isEqualTo(shaped(ints(I16, 30, 31, 10, 11, 40, 41, 20, 21), 2, 2, 2));
        assertThat(sort(request.clearAxis().setLimit(7)).getKeys())
                .isEqualTo(shaped(ints(I32, 1, 5, 3, 9, 2, 4), 3, 2));
        assertThat(sort(request.setLimit(0)).getValues().getShapeList()).containsExactly(3L, 0L, 2L);
        assertThat(sort(sortOf(array(I32, 1L << 50, 0).setRaw(zeros(0))))
                        .getKeys()
                        .getShapeList())
                .containsExactly(1L << 50, 0L);
    }

    @Test
    void raggedTopKReturnsItsOffsets() throws Exception {
        var request = argsortOf(ints(I32, 9, 1, 4, 2, 3)).setSegmentOffsets(ints(I64, 0, 2, 2, 5));
        var whole = sort(request);
        assertThat(whole.getKeys()).isEqualTo(shaped(ints(I32, 1, 9, 2, 3, 4), 5));
        assertThat(whole.getIndices()).isEqualTo(shaped(ints(I64, 1, 0, 1, 2, 0), 5));
        assertThat(whole.hasSegmentOffsets()).isFalse();
        var top = sort(request.setLimit(2));
        assertThat(top.getKeys()).isEqualTo(shaped(ints(I32, 1, 9, 2, 3), 4));
        assertThat(top.getSegmentOffsets()).isEqualTo(shaped(ints(I64, 0, 2, 2, 4), 4));
    }

    @ParameterizedTest
    @EnumSource(names = {"ENGINE_CPU", "ENGINE_OPENCL", "ENGINE_VULKAN"})
    void everyTransportGivesTheSameBytes(Engine engine) throws Exception {
        ByteString keys = randomBytes(2 * COUNT);
        ByteString values = randomBytes(3 * COUNT);
        var offsets = ByteString.copyFrom(ByteBuffer.allocate(32)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(0)
                .putLong(7)
                .putLong(7)
                .putLong(COUNT)
                .flip());
        long kept = 7 + 100;
        var request = argsortOf(array(I16).setRaw(keys))
                .setValues(array(U8, COUNT, 3).setRaw(values))
                .setSegmentOffsets(array(I64).setRaw(offsets))
                .setLimit(100)
                .setEngine(engine);
        var inline = sort(request);
        List<ByteString> expected = Stream.of(
                        inline.getKeys(), inline.getValues(), inline.getIndices(), inline.getSegmentOffsets())
                .map(Array::getRaw)
                .toList();
        assertThat(expected).map(bytes -> (long) bytes.size()).containsExactly(2 * kept, 3 * kept, 8 * kept, 32L);

        request.setKeys(streamed(I16, COUNT)).setValues(streamed(U8, COUNT, 3)).setSegmentOffsets(streamed(I64, 4));
        assertThat(client.run(RunRequest.newBuilder().setSort(request), offsets, keys, values)
                        .chunks())
                .isEqualTo(ByteString.copyFrom(expected));

        var keyBuffer = client.upload(BUFFER_KIND_DEVICE, keys);
        var valueBuffer = client.upload(BUFFER_KIND_DEVICE, values);
        var out = client.allocate(BUFFER_KIND_DEVICE, 10 * kept);
        sort(request.setKeys(array(I16, COUNT).setBuffer(keyBuffer.at(0)))
                .setValues(array(U8, COUNT, 3).setBuffer(valueBuffer.at(0)))
                .setSegmentOffsets(array(I64, 4)
                        .setBuffer(client.upload(BUFFER_KIND_DEVICE, offsets).at(0)))
                .setValuesOut(valueBuffer.at(0))
                .setKeysOut(out.at(0))
                .setIndicesOut(out.at(2 * kept)));
        assertThat(client.read(out, 0, 10 * kept)).isEqualTo(expected.get(0).concat(expected.get(2)));
        assertThat(client.read(valueBuffer, 0, 3 * COUNT))
                .isEqualTo(expected.get(1).concat(values.substring((int) (3 * kept))));
        assertThat(client.read(keyBuffer, 0, 2 * COUNT)).isEqualTo(keys);
    }

    @Test
    void keysCanBeTheirOwnValues() throws Exception {
        var keys = array(U8, COUNT)
                .setBuffer(client.upload(BUFFER_KIND_DEVICE, randomBytes(COUNT)).at(0));
        var response = sort(sortOf(keys).setValues(keys));
        assertThat(response.getValues().getRaw()).isEqualTo(Requests.sorted(U8, false, randomBytes(COUNT)));
    }

    @Test
    void aRefusedJobTouchesNoBuffer() throws Exception {
        ByteString data = ByteString.fromHex("00000040" + "0000c07f" + "0000803f");
        var keys = client.upload(BUFFER_KIND_DEVICE, data);
        var out = client.upload(BUFFER_KIND_DEVICE, data);
        for (var target : List.of(keys, out)) {
            var request = sortOf(array(F32, 3).setBuffer(keys.at(0))).setKeysOut(target.at(0));
            invalid(
                    "segment_offsets[1]",
                    "is 7, but there are only 3 keys",
                    () -> sort(request.clone().setSegmentOffsets(ints(I64, 0, 7))));
            invalid("keys", "index 1", () -> sort(request.clone().setNans(Nans.NANS_REJECT)));
            assertThat(client.read(target, 0, 12)).isEqualTo(data);
        }
    }

    @Test
    void badJobsAreRefusedByField() throws Exception {
        Supplier<SortRequest.Builder> three = () -> sortOf(ints(I32, 3, 1, 2));
        var out = client.allocate(BUFFER_KIND_DEVICE, 100).at(0);
        invalid("segment_offsets[0]", "must be 0", () -> sort(three.get().setSegmentOffsets(ints(I64, 1, 3))));
        invalid("segment_offsets[2]", "less than", () -> sort(three.get().setSegmentOffsets(ints(I64, 0, 2, 1, 3))));
        invalid(
                "segment_offsets[1]",
                "number of keys, 3",
                () -> sort(three.get().setSegmentOffsets(ints(I64, 0, 2))));
        invalid("segment_offsets", "must be i64", () -> sort(three.get().setSegmentOffsets(ints(I32, 0, 3))));
        invalid("segment_offsets", "but may have", () -> sort(three.get().setSegmentOffsets(streamed(I64, 1L << 40))));
        invalid(
                "segment_offsets",
                "one axis",
                () -> sort(sortOf(ints(I32, 1).addShape(1).addShape(1)).setSegmentOffsets(ints(I64, 0, 1))));
        invalid("values.shape", "is [2]", () -> sort(three.get().setValues(ints(I32, 1, 2))));
        invalid(
                "values.shape",
                "is [3, 0]",
                () -> sort(three.get().setValues(array(U8, 3, 0).setRaw(zeros(0)))));
        invalid("limit", "is -1", () -> sort(three.get().setLimit(-1)));
        invalid("axis", "is -2", () -> sort(three.get().setAxis(-2)));
        invalid("index_dtype", "is f32", () -> sort(three.get().setIndexDtype(DType.DTYPE_F32)));
        invalid(
                "index_dtype",
                "use i64",
                () -> client.run(RunRequest.newBuilder()
                        .setSort(sortOf(streamed(U8, (1L << 31) + 1)).setIndexDtype(DType.DTYPE_I32))));
        invalid("omit_keys", "nothing to return", () -> sort(three.get().setOmitKeys(true)));
        invalid("values_out", "no values", () -> sort(three.get().setValuesOut(out)));
        invalid("indices_out", "index_dtype is not set", () -> sort(three.get().setIndicesOut(out)));
        invalid(
                "keys_out",
                "omit_keys is set",
                () -> sort(argsortOf(ints(I32, 1)).setOmitKeys(true).setKeysOut(out)));
        invalid(
                "indices_out",
                "overlaps keys_out",
                () -> sort(argsortOf(ints(I32, 1)).setKeysOut(out).setIndicesOut(out)));
        invalid("indices_out", "use Run", () -> sort(argsortOf(array(U8).setRaw(zeros(MIB)))));
        invalid("work_group_size", "needs the bitonic", () -> sort(three.get().setWorkGroupSize(64)));
        invalid(
                "work_group_size",
                "is 48",
                () -> sort(three.get().setAlgorithm(Algorithm.ALGORITHM_BITONIC).setWorkGroupSize(48)));
        invalid(
                "stepwise",
                "vulkan",
                () -> sort(three.get()
                        .setAlgorithm(Algorithm.ALGORITHM_BITONIC)
                        .setEngine(Engine.ENGINE_OPENCL)
                        .setStepwise(true)));
        refused(Code.UNIMPLEMENTED, "nans", "nans", () -> sort(three.get().setNansValue(9)));
    }
}

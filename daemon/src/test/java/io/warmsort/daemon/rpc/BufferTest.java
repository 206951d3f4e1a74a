package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.ints;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.daemon.rpc.Requests.sorted;
import static io.warmsort.daemon.rpc.Requests.streamed;
import static io.warmsort.daemon.rpc.Requests.zeros;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_AUTO;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_DEVICE;
import static io.warmsort.v1.BufferKind.BUFFER_KIND_HOST;
import static io.warmsort.workloads.KeyType.I32;
import static io.warmsort.workloads.KeyType.U8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.rpc.RetryInfo;
import io.grpc.Status.Code;
import io.warmsort.daemon.Config;
import io.warmsort.daemon.Daemon;
import io.warmsort.ffi.DriverException;
import io.warmsort.protocol.Address;
import io.warmsort.v1.AllocateRequest;
import io.warmsort.v1.BufferSlice;
import io.warmsort.v1.Engine;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.Transport;
import io.warmsort.v1.WarmsortGrpc;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BufferTest extends DaemonFixture {
    private static final int COUNT = 50_000;
    private static final int BYTES = 4 * COUNT;
    private static final ByteString KEYS = randomBytes(BYTES);
    private static final ByteString SORTED = sorted(I32, false, KEYS);

    private static SortRequest.Builder sortInto(BufferSlice keys, BufferSlice out) {
        return sortOf(array(I32, COUNT).setBuffer(keys)).setKeysOut(out);
    }

    @Test
    void sortingBufferToBufferStaysOnTheDevice() throws Exception {
        start(256 * MIB, 256 * MIB, openCl.driver());
        var keys = client.upload(BUFFER_KIND_DEVICE, KEYS);
        var out = client.allocate(BUFFER_KIND_DEVICE, BYTES);
        client.stub.sort(sortInto(keys.at(0), out.at(0)).build());
        long traffic = openCl.hostTrafficBytes.get();
        int allocations = openCl.allocations.get();

        var response = client.stub.sort(
                sortInto(keys.at(0), out.at(0)).setDescending(true).build());
        assertThat(openCl.allocations).hasValue(allocations);
        client.stub.sort(sortInto(keys.at(0), keys.at(0)).build());

        assertThat(openCl.hostTrafficBytes).hasValue(traffic);
        assertThat(response.getKeys().getBuffer()).isEqualTo(out.at(0));
        assertThat(response.getStats().getTransport()).isEqualTo(Transport.TRANSPORT_DEVICE_BUFFER);
        assertThat(client.read(out, 0, BYTES)).isEqualTo(sorted(I32, true, KEYS));
        assertThat(client.read(keys, 0, BYTES)).isEqualTo(SORTED);
    }

    @ParameterizedTest
    @EnumSource(names = {"ENGINE_CPU", "ENGINE_OPENCL"})
    void slicesSortWhereverTheirBufferIs(Engine engine) throws Exception {
        startWithGpu();
        int size = BYTES + 100;
        for (var buffer : List.of(
                client.allocate(BUFFER_KIND_HOST, size),
                client.allocate(BUFFER_KIND_AUTO, size),
                client.onDevice(Engine.ENGINE_OPENCL, size),
                client.onDevice(Engine.ENGINE_VULKAN, size))) {
            for (int[] offsets : new int[][] {{0, 0}, {3, 41}, {0, 100}, {100, 0}}) {
                byte[] expected = randomBytes(size).toByteArray();
                KEYS.copyTo(expected, offsets[0]);
                client.write(buffer, 0, ByteString.copyFrom(expected));
                client.stub.sort(sortInto(buffer.at(offsets[0]), buffer.at(offsets[1]))
                        .setEngine(engine)
                        .build());
                SORTED.copyTo(expected, offsets[1]);
                assertThat(client.read(buffer, 0, size).toByteArray()).isEqualTo(expected);
            }
        }
    }

    @Test
    void connectionsCopyPartsOfOneBufferSideBySide() throws Exception {
        startWithGpu();
        int part = 3 * MIB + 1;
        ByteString data = randomBytes(4 * part);
        var buffer = client.onDevice(Engine.ENGINE_OPENCL, data.size());
        List<Callable<ByteString>> copies = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            Client connection = connect();
            int offset = i * part;
            copies.add(() -> {
                connection.write(buffer, offset, data.substring(offset, offset + part));
                return connection.read(buffer, offset, part);
            });
        }
        ByteString parts = ByteString.EMPTY;
        try (var threads = Executors.newCachedThreadPool()) {
            for (var copy : threads.invokeAll(copies)) {
                parts = parts.concat(copy.get());
            }
        }
        assertThat(parts).isEqualTo(data);
        assertThat(client.read(buffer, 0, data.size())).isEqualTo(data);
    }

    @Test
    void recycledMemoryReadsAsZeros() throws Exception {
        startWithGpu();
        for (Engine engine : List.of(Engine.ENGINE_CPU, Engine.ENGINE_OPENCL)) {
            client.sort(sortOf(streamed(I32, COUNT)).setEngine(engine), KEYS);
            int allocations = openCl.allocations.get();
            assertThat(client.read(client.onDevice(engine, BYTES), 0, BYTES)).isEqualTo(zeros(BYTES));
            assertThat(openCl.allocations).hasValue(allocations);
        }
    }

    @Test
    void aFailedSortKeepsItsInputAndShowsNoScratch() throws Exception {
        start(256 * MIB, 256 * MIB, openCl.driver());
        var keys = client.upload(BUFFER_KIND_DEVICE, KEYS);
        var out = client.allocate(BUFFER_KIND_DEVICE, BYTES);
        openCl.midRun = _ -> {
            throw new DriverException("clFinish failed: CL_OUT_OF_RESOURCES", false);
        };
        for (var target : List.of(keys, out)) {
            failure(
                    Code.INTERNAL,
                    "CL_OUT_OF_RESOURCES",
                    () -> client.stub.sort(sortInto(keys.at(0), target.at(0)).build()));
        }
        assertThat(client.read(keys, 0, BYTES)).isEqualTo(KEYS);
        assertThat(client.read(out, 0, BYTES)).isEqualTo(zeros(BYTES));
    }

    @Test
    void aDeviceLostDuringWriteBackSaysWhatItSpoiled() throws Exception {
        start(256 * MIB, 256 * MIB, openCl.driver());
        var keys = client.upload(BUFFER_KIND_DEVICE, KEYS);
        openCl.copy = () -> {
            throw new DriverException("a copy failed: CL_OUT_OF_RESOURCES", false);
        };
        failure(
                Code.INTERNAL,
                "keys_out may be partly overwritten, and so may an input that lies there: a copy failed",
                () -> client.stub.sort(sortInto(keys.at(0), keys.at(0)).build()));
    }

    @Test
    void aCancelledSortInPlaceKeepsItsInput() throws Exception {
        start(256 * MIB, 256 * MIB, openCl.driver());
        var keys = client.upload(BUFFER_KIND_DEVICE, KEYS);
        hold(openCl);
        var call = client.begin(RunRequest.newBuilder().setSort(sortInto(keys.at(0), keys.at(0))));
        call.halfClose();
        eventually(() -> openCl.runs.get() == 1);
        call.cancel("changed my mind", null);
        eventually(() -> client.usedBytes() < 2 * BYTES);
        assertThat(client.read(keys, 0, BYTES)).isEqualTo(KEYS);
    }

    @Test
    void aBufferOutlivesItsReleaseUntilItsJobEnds() throws Exception {
        start(256 * MIB, 256 * MIB, openCl.driver());
        var keys = client.upload(BUFFER_KIND_DEVICE, KEYS);
        var gate = hold(openCl);
        var job = CompletableFuture.supplyAsync(() -> WarmsortGrpc.newBlockingStub(client.channel)
                .sort(sortOf(array(I32, COUNT).setBuffer(keys.at(0))).build()));
        eventually(() -> openCl.runs.get() == 1);
        long used = client.usedBytes();
        keys.close();
        refused(
                Code.NOT_FOUND,
                "read.id",
                "none of your buffers",
                () -> eventually(() -> !client.read(keys, 0, 0).isEmpty()));
        assertThat(client.usedBytes()).isEqualTo(used);
        gate.countDown();
        assertThat(job.get().getKeys().getRaw()).isEqualTo(SORTED);
    }

    @Test
    void aBufferBelongsToItsPrincipal() throws Exception {
        var addresses = List.of(socket(), new Address.Tcp("127.0.0.1", 0));
        daemon = Daemon.start(
                Config.serving(List.copyOf(addresses), OptionalLong.empty(), OptionalLong.empty()), List.of());
        var buffer = connect().upload(BUFFER_KIND_HOST, KEYS);
        assertThat(connect().read(buffer, 0, BYTES)).isEqualTo(KEYS);
        try (var overTcp = new Client(daemon.addresses().getLast())) {
            refused(Code.NOT_FOUND, "read.id", "none of your buffers", () -> overTcp.read(buffer, 0, BYTES));
        }
    }

    @Test
    void bothApisOfOneGpuShareABudget() throws Exception {
        start(4 * MIB, 4 * MIB, openCl.driver(), vulkan.driver());
        var first = client.onDevice(Engine.ENGINE_OPENCL, 3 * MIB);
        var busy =
                failure(Code.UNAVAILABLE, "yours hold 3145728", () -> client.onDevice(Engine.ENGINE_VULKAN, 3 * MIB));
        assertThat(busy.getDetails(0).unpack(RetryInfo.class).getRetryDelay().getSeconds())
                .isPositive();
        failure(Code.RESOURCE_EXHAUSTED, "may use 4194304", () -> client.onDevice(Engine.ENGINE_VULKAN, 5 * MIB));
        failure(
                Code.RESOURCE_EXHAUSTED,
                "may use 4194304",
                () -> client.stub.sort(sortOf(array(U8, 3 * MIB).setBuffer(first.at(0)))
                        .setKeysOut(first.at(0))
                        .setEngine(Engine.ENGINE_OPENCL)
                        .build()));

        first.close();
        eventually(() -> client.usedBytes() == 0);
        client.onDevice(Engine.ENGINE_VULKAN, 3 * MIB);
        assertThat(openCl.liveBytes).hasValue(0);
    }

    @Test
    void pooledMemoryMakesWayWhenTheDriverRunsOut() throws Exception {
        startWithGpu();
        openCl.freeBytes = 4 * MIB;
        client.onDevice(Engine.ENGINE_OPENCL, 2 * MIB).close();
        eventually(() -> client.usedBytes() == 0);
        client.onDevice(Engine.ENGINE_OPENCL, 3 * MIB);
        failure(Code.UNAVAILABLE, "other programs", () -> client.onDevice(Engine.ENGINE_OPENCL, 2 * MIB));
    }

    @Test
    void badBufferRequestsAreRefused() throws Exception {
        startWithoutGpu();
        var buffer = client.allocate(BUFFER_KIND_HOST, 10);
        invalid("read", "11 bytes from offset 0, but the buffer has 10", () -> client.read(buffer, 0, 11));
        invalid("read", "18446744073709551615", () -> client.read(buffer, -1, 2));
        invalid("read", "18446744073709551615", () -> client.read(buffer, 2, -1));
        invalid("write", "from offset 8", () -> client.write(buffer, 8, zeros(3)));
        invalid(
                "keys_out",
                "12 bytes",
                () -> client.stub.sort(
                        sortOf(ints(I32, 3, 2, 1)).setKeysOut(buffer.at(0)).build()));
        invalid(
                "engine",
                "goes with",
                () -> client.allocate(AllocateRequest.newBuilder().setEngine(Engine.ENGINE_CPU)));

        failure(Code.RESOURCE_EXHAUSTED, "18446744073709551615", () -> client.allocate(BUFFER_KIND_HOST, -1));
        assertThat(client.read(client.allocate(BUFFER_KIND_DEVICE, 0), 0, 0)).isEmpty();
    }
}

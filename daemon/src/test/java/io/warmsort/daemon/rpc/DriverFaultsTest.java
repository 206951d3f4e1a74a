package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.daemon.rpc.Requests.sorted;
import static io.warmsort.v1.Engine.ENGINE_CPU;
import static io.warmsort.v1.Engine.ENGINE_OPENCL;
import static io.warmsort.v1.Engine.ENGINE_VULKAN;
import static io.warmsort.workloads.KeyType.F32;
import static io.warmsort.workloads.KeyType.U8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.grpc.Status.Code;
import io.grpc.StatusException;
import io.warmsort.daemon.Config;
import io.warmsort.daemon.Daemon;
import io.warmsort.daemon.DeviceLostException;
import io.warmsort.daemon.engine.cpu.CpuMatchEngine;
import io.warmsort.daemon.engine.vk.VulkanEngines;
import io.warmsort.daemon.rpc.DriverCalls.Fault;
import io.warmsort.v1.BufferKind;
import io.warmsort.v1.Engine;
import io.warmsort.v1.MatchRequest;
import io.warmsort.v1.Nans;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.SortTask;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Makes each call that jobs make to a real driver fail in turn. */
@Tag("driver-faults")
@Timeout(600)
class DriverFaultsTest extends DaemonFixture {
    private static final int DEVICE_MEMORY = 24 * MIB;
    private static final int KEYS = 5000;

    /** Of a function that a job calls more often, so many calls are picked evenly, the first and last among them. */
    private static final int MOST_CALLS = 8;

    /** When these fail, nobody can tell whether the device is still at work. */
    private static final Set<String> FATAL = Set.of("clFlush", "clGetEventInfo", "clWaitForEvents", "vkWaitForFences");

    /** Two failures that do not say that the device is lost. */
    private static final Map<Engine, List<Integer>> STATUSES =
            Map.of(ENGINE_OPENCL, List.of(-6, -5), ENGINE_VULKAN, List.of(-2, -1));

    /** Checks its own result. */
    private interface Job {
        void run() throws Exception;
    }

    private final Set<String> injected = new TreeSet<>();
    private Engine engine;
    private Map<String, Integer> objectsAtStart;

    @BeforeAll
    static void interpose() {
        DriverCalls.install();
    }

    @ParameterizedTest
    @EnumSource(names = {"ENGINE_OPENCL", "ENGINE_VULKAN"})
    void everyFailedCallEndsInARightResultOrAClearErrorAndLeaksNothing(Engine tested) throws Exception {
        startOn(tested);
        Set<String> building =
                new TreeSet<>(callsOf(this::verifiedSort, Fault.NONE).keySet());
        for (Job job : jobs()) {
            job.run();
            for (var calls : callsOf(job, Fault.NONE).entrySet()) {
                building.remove(calls.getKey());
                for (int nth : FATAL.contains(calls.getKey()) ? new int[0] : picks(calls.getValue())) {
                    int status = STATUSES.get(engine).get(nth % 2);
                    survive(job, new Fault(calls.getKey(), nth, status));
                }
            }
            job.run();
        }
        stopAndFindNoLeak();

        // A job that builds its kernels makes these calls, so each needs a new daemon.
        for (String function : building) {
            startOn(engine);
            survive(
                    this::verifiedSort,
                    new Fault(function, 1, STATUSES.get(engine).getLast()));
            verifiedSort();
            stopAndFindNoLeak();
        }
        assertThat(injected)
                .containsAll(
                        engine == ENGINE_OPENCL
                                ? List.of(
                                        "clBuildProgram",
                                        "clCreateBuffer",
                                        "clEnqueueNDRangeKernel",
                                        "clEnqueueCopyBuffer")
                                : List.of("vkCreateComputePipelines", "vkAllocateMemory", "vkQueueSubmit"));
    }

    @ParameterizedTest
    @CsvSource({
        "ENGINE_OPENCL, clFlush, -5",
        "ENGINE_OPENCL, clGetEventInfo, -9999",
        "ENGINE_OPENCL, clWaitForEvents, -5",
        "ENGINE_VULKAN, vkQueueSubmit, -4",
        "ENGINE_VULKAN, vkWaitForFences, 2"
    })
    void aLostOrHungDeviceFailsItsJobAndEndsTheDaemon(Engine tested, String function, int status) throws Exception {
        startOn(tested);
        verifiedSort();
        DriverCalls.arm(new Fault(function, 2, status));
        failure(Code.INTERNAL, "device is lost: " + function, this::verifiedSort);
        DriverCalls.disarm();
        assertThatThrownBy(daemon::awaitClose)
                .isInstanceOf(DeviceLostException.class)
                .hasMessageContaining(function);
        daemon = null;
    }

    @ParameterizedTest
    @ValueSource(strings = {"vkCreateFence", "vkAllocateCommandBuffers", "vkCreateQueryPool", "vkCreatePipelineCache"})
    void aVulkanDeviceThatFailsToOpenLeavesNoObject(String function) {
        var before = DriverCalls.liveObjects();
        DriverCalls.arm(new Fault(function, 1, -1));
        assertThatThrownBy(() -> VulkanEngines.open(true, new CpuMatchEngine())).hasMessageContaining(function);
        DriverCalls.disarm();
        assertThat(DriverCalls.liveObjects()).isEqualTo(before);
    }

    private List<Job> jobs() {
        List<Job> sorts = List.of(
                this::verifiedSort,
                () -> sort(SortTask.of(F32, Layout.powerLaw(KEYS, 3000, 1))
                        .indices(8)
                        .values(3)
                        .limit(20)),
                // Too large for an allocator to cut from a block that it has.
                () -> sort(SortTask.of(F32, Layout.flat(9)).values(MIB)),
                this::inPlaceOnTheDevice,
                this::inPlaceInSharedMemory);
        return engine == ENGINE_OPENCL
                ? sorts
                : Stream.concat(sorts.stream(), Stream.<Job>of(this::match)).toList();
    }

    private void startOn(Engine tested) throws Exception {
        engine = tested;
        objectsAtStart = DriverCalls.liveObjects();
        daemon = Daemon.start(new Config(
                List.of(socket()), OptionalLong.of(DEVICE_MEMORY), OptionalLong.empty(), Config.Warmup.ON_DEMAND));
        client = connect();
        emptyThePool();
    }

    private void stopAndFindNoLeak() {
        assertThat(DriverCalls.liveObjects()).isNotEqualTo(objectsAtStart);
        client.close();
        daemon.close();
        daemon = null;
        assertThat(DriverCalls.liveObjects()).as("driver objects").isEqualTo(objectsAtStart);
    }

    private static int[] picks(int calls) {
        return IntStream.range(0, MOST_CALLS)
                .map(i -> 1 + i * (calls - 1) / (MOST_CALLS - 1))
                .distinct()
                .toArray();
    }

    private void survive(Job job, Fault fault) throws Exception {
        if (callsOf(job, fault).getOrDefault(fault.function(), 0) >= fault.nth()) {
            injected.add(fault.function());
        }
    }

    private Map<String, Integer> callsOf(Job job, Fault fault) throws Exception {
        emptyThePool();
        DriverCalls.arm(fault);
        try {
            job.run();
        } catch (StatusException e) {
            assertThat(e.getStatus().getCode()).as("%s: %s", fault, e).isIn(Code.INTERNAL, Code.UNAVAILABLE);
            assertThat(e)
                    .as("%s", fault)
                    .hasMessageContaining("(" + fault.status() + ")")
                    .hasMessageNotContaining("is lost");
        }
        awaitIdle();
        return DriverCalls.disarm();
    }

    /** Makes the next job allocate: the second buffer drives the first, and all that is older, out of the pool. */
    private void emptyThePool() throws Exception {
        for (long bytes : List.of(DEVICE_MEMORY / 2 + MIB, DEVICE_MEMORY / 2)) {
            awaitIdle();
            client.onDevice(engine, bytes).close();
        }
        awaitIdle();
    }

    private void awaitIdle() throws Exception {
        eventually(() -> client.usedBytes() == 0);
    }

    private void sort(SortTask task) throws Exception {
        Tasks.verify(client, engine, task, Distribution.NORMAL);
    }

    private void verifiedSort() throws Exception {
        SortTask task = SortTask.of(F32, Layout.flat(KEYS));
        var request =
                Tasks.request(task).setEngine(engine).setNans(Nans.NANS_REJECT).setVerify(true);
        Tasks.verify(client, request, task, Distribution.NORMAL);
    }

    private void inPlaceOnTheDevice() throws Exception {
        ByteString keys = randomBytes(4 * KEYS);
        try (var buffer = client.onDevice(engine, keys.size())) {
            client.write(buffer, 0, keys);
            sortInPlace(buffer, keys);
        }
    }

    private void inPlaceInSharedMemory() throws Exception {
        ByteString keys = randomBytes(4 * KEYS);
        try (var buffer = client.allocate(BufferKind.BUFFER_KIND_SHARED, keys.size())) {
            client.write(buffer, 0, keys);
            sortInPlace(buffer, keys);
        }
    }

    private void sortInPlace(Client.Held buffer, ByteString keys) throws Exception {
        try {
            client.stub.sort(sortOf(array(F32, KEYS).setBuffer(buffer.at(0)))
                    .setKeysOut(buffer.at(0))
                    .setEngine(engine)
                    .build());
        } catch (StatusException e) {
            if (!e.getMessage().contains("may be partly overwritten")) {
                assertThat(client.read(buffer, 0, keys.size())).isEqualTo(keys);
            }
            throw e;
        }
        assertThat(client.read(buffer, 0, keys.size())).isEqualTo(sorted(F32, false, keys));
    }

    private void match() throws Exception {
        var request = MatchRequest.newBuilder()
                .setQuery(array(U8, 40, 128).setRaw(randomBytes(40 * 128)))
                .setTrain(array(U8, 50, 128).setRaw(randomBytes(50 * 128)));
        request.getOptionsBuilder().setCrossCheck(true).setKeepNeighbors(true).setEngine(ENGINE_CPU);
        var expected = client.stub.match(request.build()).toBuilder().clearStats();
        request.getOptionsBuilder().setEngine(engine);
        assertThat(client.stub.match(request.build()).toBuilder().clearStats().build())
                .isEqualTo(expected.build());
    }
}

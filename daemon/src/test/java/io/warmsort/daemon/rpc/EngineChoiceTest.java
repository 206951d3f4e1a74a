package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.daemon.rpc.Requests.sorted;
import static io.warmsort.daemon.rpc.Requests.streamed;
import static io.warmsort.workloads.KeyType.U32;
import static io.warmsort.workloads.KeyType.U64;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Status.Code;
import io.warmsort.daemon.Config;
import io.warmsort.daemon.Daemon;
import io.warmsort.daemon.FakeGpu;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.schedule.Driver;
import io.warmsort.ffi.DriverException;
import io.warmsort.v1.Algorithm;
import io.warmsort.v1.BufferKind;
import io.warmsort.v1.Engine;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.Stats;
import java.util.List;
import org.junit.jupiter.api.Test;

class EngineChoiceTest extends DaemonFixture {
    private static final int LARGE = 1 << 14;

    private Stats sort(int count, Engine engine, Algorithm algorithm) throws Exception {
        return client.sort(
                        sortOf(streamed(U32, count)).setEngine(engine).setAlgorithm(algorithm), randomBytes(4 * count))
                .stats();
    }

    private Engine chosen(int count, Engine engine) throws Exception {
        return sort(count, engine, Algorithm.ALGORITHM_AUTO).getEngine();
    }

    @Test
    void autoTakesAWarmGpuForLargeSorts() throws Exception {
        start(256 * MIB, 256 * MIB, openCl.driver());
        assertThat(chosen(LARGE - 1, Engine.ENGINE_AUTO)).isEqualTo(Engine.ENGINE_CPU);
        assertThat(chosen(LARGE, Engine.ENGINE_AUTO)).isEqualTo(Engine.ENGINE_OPENCL);
        assertThat(chosen(LARGE, Engine.ENGINE_CPU)).isEqualTo(Engine.ENGINE_CPU);
        Stats radix = sort(1, Engine.ENGINE_AUTO, Algorithm.ALGORITHM_RADIX);
        assertThat(List.of(radix.getDevice(), radix.getAlgorithm())).containsExactly("fake opencl", "radix");
        invalid("algorithm", "the engine is cpu", () -> sort(1, Engine.ENGINE_CPU, Algorithm.ALGORITHM_RADIX));
    }

    @Test
    void autoTakesTheGpuWithTheLeastWork() throws Exception {
        var second = new FakeGpu(EngineKind.OPENCL, true, "second", 256 * MIB);
        start(256 * MIB, 256 * MIB, new Driver(EngineKind.OPENCL, _ -> List.of(openCl, second)));
        client.begin(RunRequest.newBuilder().setSort(sortOf(streamed(U32, MIB))));
        eventually(() -> client.usedBytes() > 0);
        assertThat(sort(LARGE, Engine.ENGINE_AUTO, Algorithm.ALGORITHM_AUTO).getDevice())
                .isEqualTo("second");
    }

    @Test
    void anAlgorithmFindsItsEngine() throws Exception {
        startWithGpu();
        assertThat(chosen(LARGE, Engine.ENGINE_AUTO)).isEqualTo(Engine.ENGINE_OPENCL);
        assertThat(sort(9, Engine.ENGINE_AUTO, Algorithm.ALGORITHM_BITONIC).getEngine())
                .isEqualTo(Engine.ENGINE_OPENCL);
        assertThat(sort(9, Engine.ENGINE_AUTO, Algorithm.ALGORITHM_BUBBLE).getEngine())
                .isEqualTo(Engine.ENGINE_VULKAN);
        assertThat(sort(9, Engine.ENGINE_AUTO, Algorithm.ALGORITHM_ODD_EVEN).getAlgorithm())
                .isEqualTo("odd-even");
        invalid(
                "algorithm",
                "runs on the vulkan engine",
                () -> sort(1, Engine.ENGINE_OPENCL, Algorithm.ALGORITHM_BUBBLE));
        invalid("algorithm", "use bitonic", () -> sort(MIB, Engine.ENGINE_AUTO, Algorithm.ALGORITHM_BUBBLE));
        invalid("algorithm", "use radix", () -> sort(MIB, Engine.ENGINE_AUTO, Algorithm.ALGORITHM_ODD_EVEN));
    }

    @Test
    void vulkanSortsWhenOpenClFailsItsWarmUp() throws Exception {
        openCl.warmUp = () -> {
            throw new DriverException("the merge sort gave a wrong result", false);
        };
        startWithGpu();
        assertThat(client.info().getFailures(0).getReason()).contains("wrong result");
        Stats flat = sort(LARGE, Engine.ENGINE_AUTO, Algorithm.ALGORITHM_AUTO);
        assertThat(List.of(flat.getDevice(), flat.getAlgorithm())).containsExactly("fake vulkan", "bitonic");
        assertThat(client.sort(sortOf(streamed(U32, LARGE, 2)), randomBytes(8 * LARGE))
                        .stats()
                        .getAlgorithm())
                .isEqualTo("bubble");
    }

    @Test
    void aSoftwareDeviceRunsOnlyWhenNamed() throws Exception {
        start(256 * MIB, 256 * MIB, new FakeGpu(EngineKind.OPENCL, false).driver());
        assertThat(chosen(LARGE, Engine.ENGINE_AUTO)).isEqualTo(Engine.ENGINE_CPU);
        assertThat(chosen(1, Engine.ENGINE_OPENCL)).isEqualTo(Engine.ENGINE_OPENCL);
        refused(
                Code.FAILED_PRECONDITION,
                "algorithm",
                "found no GPU",
                () -> sort(LARGE, Engine.ENGINE_AUTO, Algorithm.ALGORITHM_RADIX));
    }

    @Test
    void aDeviceTooSmallEvenForPiecesIsLeftToTheCpuUnlessItIsNamed() throws Exception {
        start(65_536, 8 * MIB, openCl.driver());
        ByteString keys = randomBytes(4 * MIB);
        var reply = client.sort(sortOf(streamed(U64, MIB / 2)), keys);
        assertThat(reply.chunks()).isEqualTo(sorted(U64, false, keys));
        assertThat(reply.stats().getEngine()).isEqualTo(Engine.ENGINE_CPU);
        failure(
                Code.RESOURCE_EXHAUSTED,
                "memory on fake opencl, but the server may use 65536",
                () -> chosen(MIB, Engine.ENGINE_OPENCL));
        failure(
                Code.RESOURCE_EXHAUSTED,
                "host memory",
                () -> client.begin(RunRequest.newBuilder().setSort(sortOf(streamed(U32, 4 * MIB))))
                        .read());
    }

    @Test
    void autoLeavesAGpuThatBuffersHaveFilled() throws Exception {
        start(MIB / 2, 8 * MIB, openCl.driver());
        client.onDevice(Engine.ENGINE_OPENCL, 7 * MIB / 16);
        assertThat(chosen(LARGE, Engine.ENGINE_AUTO)).isEqualTo(Engine.ENGINE_CPU);
        failure(Code.UNAVAILABLE, "buffers hold", () -> chosen(LARGE, Engine.ENGINE_OPENCL));
    }

    @Test
    void autoLeavesAGpuThatOtherProgramsHaveFilled() throws Exception {
        start(4 * MIB, 8 * MIB, openCl.driver());
        openCl.freeBytes = 0;
        assertThat(chosen(LARGE, Engine.ENGINE_AUTO)).isEqualTo(Engine.ENGINE_CPU);
        failure(Code.UNAVAILABLE, "other programs", () -> chosen(LARGE, Engine.ENGINE_OPENCL));

        ByteString keys = randomBytes(4 * LARGE);
        var waiting = client.upload(BufferKind.BUFFER_KIND_AUTO, keys);
        var reply = client.run(
                RunRequest.newBuilder().setSort(sortOf(array(U32, LARGE).setBuffer(waiting.at(0)))));
        assertThat(reply.chunks()).isEqualTo(sorted(U32, false, keys));
    }

    @Test
    void autoLeavesAGpuWhoseKernelsDoNotBuild() throws Exception {
        start(4 * MIB, 8 * MIB, openCl.driver());
        openCl.build = () -> {
            throw new DriverException("clBuildProgram failed", false);
        };
        assertThat(chosen(LARGE, Engine.ENGINE_AUTO)).isEqualTo(Engine.ENGINE_CPU);
        failure(Code.INTERNAL, "clBuildProgram failed", () -> chosen(LARGE, Engine.ENGINE_OPENCL));
    }

    @Test
    void aFailedDriverIsReportedAndTheRestServe() throws Exception {
        var broken = new Driver(EngineKind.OPENCL, _ -> {
            throw new DriverException("clBuildProgram failed: " + "log ".repeat(9000), false);
        });
        start(MIB, MIB, broken, new Driver(EngineKind.VULKAN, _ -> List.of()));
        assertThat(client.info().getFailuresList()).singleElement().satisfies(failure -> {
            assertThat(failure.getEngine()).isEqualTo(Engine.ENGINE_OPENCL);
            assertThat(failure.getReason()).startsWith("clBuildProgram failed");
        });
        assertThat(chosen(LARGE, Engine.ENGINE_AUTO)).isEqualTo(Engine.ENGINE_CPU);
        refused(Code.FAILED_PRECONDITION, "engine", "clBuildProgram failed", () -> chosen(1, Engine.ENGINE_OPENCL));
        refused(Code.FAILED_PRECONDITION, "engine", "no driver", () -> client.onDevice(Engine.ENGINE_VULKAN, 0));
    }

    @Test
    void aServerInsideACommandStartsOnlyWhatItsJobNames() throws Exception {
        daemon = Daemon.start(Config.inProcess(), List.of(openCl.driver(), vulkan.driver()));
        client = connect();
        assertThat(chosen(MIB, Engine.ENGINE_AUTO)).isEqualTo(Engine.ENGINE_CPU);
        assertThat(openCl.opens).hasValue(0);
        assertThat(chosen(1, Engine.ENGINE_OPENCL)).isEqualTo(Engine.ENGINE_OPENCL);
        assertThat(chosen(1, Engine.ENGINE_OPENCL)).isEqualTo(Engine.ENGINE_OPENCL);
        sort(1, Engine.ENGINE_AUTO, Algorithm.ALGORITHM_BITONIC);
        assertThat(openCl.opens).hasValue(1);
        assertThat(vulkan.opens).hasValue(0);
    }
}

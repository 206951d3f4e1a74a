package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.daemon.rpc.Requests.streamed;
import static io.warmsort.daemon.rpc.Requests.zeros;
import static io.warmsort.workloads.KeyType.F32;
import static io.warmsort.workloads.KeyType.U32;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.warmsort.daemon.FakeGpu;
import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.schedule.Driver;
import io.warmsort.v1.BufferKind;
import io.warmsort.v1.Engine;
import io.warmsort.v1.MatchOptions;
import io.warmsort.v1.MatchRequest;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.Stats;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** The devices here differ a hundredfold, so a busy host does not change which is the fastest. */
class MeasuredChoiceTest extends DaemonFixture {
    private static final Duration SLOW = Duration.ofMillis(1);

    /** Too few for a GPU that has not been measured. */
    private static final int SMALL = 12_000;

    private static Driver timed(FakeGpu... gpus) {
        return new Driver(gpus[0].facts().engine(), _ -> List.of(gpus), true);
    }

    private String sorterOf(int keys) throws Exception {
        Stats stats =
                client.sort(sortOf(streamed(U32, keys)), randomBytes(4 * keys)).stats();
        return stats.getDevice() + " " + stats.getAlgorithm();
    }

    private Engine matcherOf(int rows, MatchOptions.Builder options) throws Exception {
        var descriptors = array(F32, rows, 128).setRaw(zeros(512 * rows));
        return client.stub
                .match(MatchRequest.newBuilder()
                        .setQuery(descriptors)
                        .setTrain(descriptors)
                        .setOptions(options)
                        .build())
                .getStats()
                .getEngine();
    }

    @Test
    void smallJobsGoToTheEngineThatWasFastest() throws Exception {
        openCl.pretence = _ -> SLOW;
        vulkan.pretence = _ -> Duration.ZERO;
        start(256 * MIB, 256 * MIB, timed(openCl), timed(vulkan));
        assertThat(sorterOf(SMALL)).isEqualTo("fake vulkan bitonic");
        assertThat(sorterOf(2 * MIB)).isEqualTo("fake opencl radix");
        assertThat(matcherOf(40, MatchOptions.newBuilder())).isEqualTo(Engine.ENGINE_VULKAN);

        // Larger jobs may follow on the same buffer.
        var resident = client.upload(BufferKind.BUFFER_KIND_DEVICE, randomBytes(4 * SMALL));
        var request = sortOf(array(U32, SMALL).setBuffer(resident.at(0)));
        assertThat(client.run(RunRequest.newBuilder().setSort(request)).stats().getEngine())
                .isEqualTo(Engine.ENGINE_OPENCL);
    }

    @Test
    void theFastestGpuAndAlgorithmWin() throws Exception {
        var fast = new FakeGpu(EngineKind.OPENCL, true, "fast", 256 * MIB);
        openCl.pretence = _ -> SLOW;
        fast.pretence = algorithm -> algorithm == Algorithm.MERGE ? Duration.ZERO : SLOW.dividedBy(10);
        start(256 * MIB, 256 * MIB, timed(openCl, fast));
        assertThat(sorterOf(SMALL)).isEqualTo("fast merge");
        assertThat(sorterOf(2 * MIB)).isEqualTo("fast radix");
    }

    @Test
    void aGpuThatIsSlowToStartLeavesSmallJobsToTheCpu() throws Exception {
        vulkan.pretence = _ -> SLOW.multipliedBy(3);
        start(256 * MIB, 256 * MIB, timed(vulkan));
        assertThat(sorterOf(20)).endsWith("Arrays.sort");
        assertThat(matcherOf(2, MatchOptions.newBuilder())).isEqualTo(Engine.ENGINE_CPU);
    }

    @Test
    void aDetourIsWhatAClientWaitsLongerThanForTheCpu() throws Exception {
        vulkan.pretence = _ -> SLOW.multipliedBy(10);
        startWithGpu();
        var tiny = sortOf(array(U32, 64).setRaw(zeros(256))).build();
        assertThat(Detours.measure(client.stub, tiny, Set.of(EngineKind.VULKAN)))
                .hasEntrySatisfying(
                        EngineKind.VULKAN, detour -> assertThat(detour).isGreaterThan(SLOW));
    }

    @Test
    void doublesGoToTheCpuIfTheGpuHasNone() throws Exception {
        vulkan.doubles = false;
        startWithGpu();
        assertThat(matcherOf(100, MatchOptions.newBuilder())).isEqualTo(Engine.ENGINE_VULKAN);
        assertThat(matcherOf(100, MatchOptions.newBuilder().setFp64(true))).isEqualTo(Engine.ENGINE_CPU);
    }

    @Test
    void theDaemonServesWhileRareKernelsAreBuilt() throws Exception {
        var started = new CountDownLatch(1);
        var built = new CountDownLatch(1);
        openCl.afterWarmUp = () -> {
            started.countDown();
            Uninterruptibles.awaitUninterruptibly(built);
        };
        try {
            startWithGpu();
            started.await();
            assertThat(sorterOf(MIB)).isEqualTo("fake opencl radix");
        } finally {
            built.countDown();
        }
    }
}

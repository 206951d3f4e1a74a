package io.warmsort.daemon.engine.vk;

import static io.warmsort.daemon.engine.vk.VulkanConformance.GPU;
import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.engine.SortEngineContract;
import io.warmsort.daemon.engine.cpu.CpuMatchEngine;
import io.warmsort.daemon.plan.MatchDevice;
import io.warmsort.daemon.plan.MatchTuning;
import io.warmsort.ffi.vulkan.Instance;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import net.jqwik.api.lifecycle.AfterProperty;
import org.junit.jupiter.api.AfterEach;

/** On lavapipe the sorts run under the validation layers, and any message fails them. */
abstract class VulkanSortContract extends SortEngineContract {
    private static final List<String> MESSAGES = new CopyOnWriteArrayList<>();
    private static final VulkanEngine ENGINE = open();

    private static VulkanEngine open() {
        var drivers = GPU ? Instance.open() : Instance.openValidated(MESSAGES::add);
        try (var instance = drivers.orElseThrow(() -> new AssertionError("there is no Vulkan driver"))) {
            var device = VulkanConformance.deviceUnderTest(instance);
            MatchDevice traits = VulkanEngines.describe(device.facts()).withoutMatrices();
            var engine = VulkanEngine.open(device, traits, MatchTuning.of(traits), new CpuMatchEngine());
            engine.warmUp();
            return engine;
        }
    }

    @Override
    protected final VulkanEngine engine() {
        return ENGINE;
    }

    @AfterEach
    @AfterProperty
    void theLayersSaidNothing() {
        var said = List.copyOf(MESSAGES);
        MESSAGES.clear();
        assertThat(said).isEmpty();
    }
}

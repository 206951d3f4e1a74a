package io.warmsort.daemon.engine.vk;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.plan.MatchDevice;
import io.warmsort.ffi.vulkan.Instance;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** The scan without matrix units. On lavapipe it runs under the validation layers, and any message fails it. */
class PortableScanTest extends VulkanConformance {
    private final List<String> messages = new CopyOnWriteArrayList<>();

    @BeforeAll
    void openEngine() {
        open(GPU ? Instance.open() : Instance.openValidated(messages::add), MatchDevice::withoutMatrices);
    }

    @AfterEach
    void theLayersSaidNothing() {
        var said = List.copyOf(messages);
        messages.clear();
        assertThat(said).isEmpty();
    }

    /** The layers report leaks when the device closes. */
    @AfterAll
    @Override
    void close() {
        super.close();
        theLayersSaidNothing();
    }
}

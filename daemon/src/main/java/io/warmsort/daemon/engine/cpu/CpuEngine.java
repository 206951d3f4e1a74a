package io.warmsort.daemon.engine.cpu;

import com.sun.management.OperatingSystemMXBean;
import io.warmsort.daemon.engine.Engine;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.memory.HostStorage;
import io.warmsort.daemon.memory.Storage;
import io.warmsort.daemon.plan.DeviceFacts;
import java.lang.management.ManagementFactory;
import java.util.Optional;

/** The host as a device. Its engines keep no state, so they can run several jobs at once. */
abstract class CpuEngine implements Engine {
    private static final DeviceFacts FACTS = describeHost();

    @Override
    public final DeviceFacts facts() {
        return FACTS;
    }

    @Override
    public final Storage allocate(long bytes) {
        return new HostStorage(bytes);
    }

    @Override
    public final void close() {}

    private static DeviceFacts describeHost() {
        // The JVM's figure respects a container's limit.
        long memory =
                ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
        String name = "CPU, " + Runtime.getRuntime().availableProcessors() + " threads";
        return new DeviceFacts(
                EngineKind.CPU, name, "Java " + Runtime.version(), Optional.empty(), false, memory, memory);
    }
}

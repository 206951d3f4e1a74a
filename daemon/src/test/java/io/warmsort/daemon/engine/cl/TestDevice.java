package io.warmsort.daemon.engine.cl;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.ffi.opencl.ClDevice;
import java.util.List;

/** The OpenCL device under test, and its engine, which is slow to warm and so is shared. */
final class TestDevice {
    static final String GPU_PROPERTY = "warmsort.test.gpu";
    private static final boolean SOFTWARE = !Boolean.getBoolean(GPU_PROPERTY);
    private static SortEngine engine;

    private TestDevice() {}

    static ClDevice device() {
        return first(OpenClEngines.devices(SOFTWARE));
    }

    static synchronized SortEngine engine() {
        if (engine == null) {
            engine = first(OpenClEngines.open(SOFTWARE));
        }
        return engine;
    }

    private static <T> T first(List<T> devices) {
        assertThat(devices)
                .as(SOFTWARE ? "working OpenCL devices" : "working OpenCL GPUs")
                .isNotEmpty();
        return devices.getFirst();
    }
}

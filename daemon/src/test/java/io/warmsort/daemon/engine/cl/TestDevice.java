package io.warmsort.daemon.engine.cl;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.plan.ItemFormat;
import io.warmsort.daemon.plan.SortTuning;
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

    /**
     * So few digits that rows of 4,321 keys are scattered, and those of 40,000 twice. A bucket is nearly as long as can
     * be dealt.
     */
    static List<Variant> fewDigits(ItemFormat format) {
        List<Integer> leafThreads = SortTuning.portable(format).leafThreads();
        int windows = SortTuning.large(format).collectWindows();
        var tuning = new SortTuning(256, 256, 4, 8, 270, 56_000, windows, 64 / windows, 128 / windows, leafThreads, 1);
        return List.of(new Variant(format, tuning, false));
    }

    private static <T> T first(List<T> devices) {
        assertThat(devices)
                .as(SOFTWARE ? "working OpenCL devices" : "working OpenCL GPUs")
                .isNotEmpty();
        return devices.getFirst();
    }
}

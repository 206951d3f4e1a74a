package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.ffi.DriverException;
import io.warmsort.ffi.opencl.ClDevice;
import io.warmsort.ffi.opencl.ClPlatform;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the host's OpenCL devices and opens them. One that fails is logged and left out. */
public final class OpenClEngines {
    private static final Logger LOG = LoggerFactory.getLogger(OpenClEngines.class);

    private OpenClEngines() {}

    /**
     * The GPUs or, if there is none and {@code software} is true, devices such as PoCL.
     *
     * @throws DriverException if there are such devices and none works
     */
    public static List<SortEngine> open(boolean software) {
        var engines = new ArrayList<SortEngine>();
        var failures = new ArrayList<String>();
        for (ClDevice device : devices(software)) {
            try {
                engines.add(OpenClEngine.open(device, format -> Variant.candidates(device, format)));
            } catch (DriverException e) {
                failures.add(device.name() + ": " + e.getMessage());
            }
        }
        if (engines.isEmpty() && !failures.isEmpty()) {
            throw new DriverException(String.join("; ", failures), false);
        }
        failures.forEach(failure -> LOG.warn("Serving without {}", failure));
        return List.copyOf(engines);
    }

    static List<ClDevice> devices(boolean software) {
        var all = new ArrayList<ClDevice>();
        for (ClPlatform platform : ClPlatform.all()) {
            try {
                all.addAll(platform.devices());
            } catch (DriverException e) {
                LOG.warn("Serving without an OpenCL driver: {}", e.getMessage());
            }
        }
        List<ClDevice> gpus = all.stream().filter(ClDevice::isGpu).toList();
        return gpus.isEmpty() && software ? all : gpus;
    }
}

package io.warmsort.daemon.job;

import java.util.Locale;

/** The API through which a device is driven. */
public enum EngineKind {
    OPENCL,
    VULKAN,
    CPU;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

package io.warmsort.daemon.job;

/** The API through which a device is driven. */
public enum EngineKind {
    OPENCL,
    VULKAN,
    CPU
}

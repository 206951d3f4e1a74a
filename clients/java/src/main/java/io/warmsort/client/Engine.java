package io.warmsort.client;

/** What runs a job. A named engine runs it or fails: it never falls back. */
public enum Engine {
    /** A real GPU where that wins, and otherwise the CPU engine. */
    AUTO,
    OPENCL,
    VULKAN,
    CPU
}

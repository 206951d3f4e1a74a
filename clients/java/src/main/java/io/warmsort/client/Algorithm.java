package io.warmsort.client;

/** How to sort. All give the same result. A named algorithm runs the job or fails. */
public enum Algorithm {
    AUTO,
    /** On OpenCL: the fastest for large arrays. */
    RADIX,
    /** On OpenCL. */
    MERGE,
    /** On OpenCL and Vulkan. */
    BITONIC,
    /** On OpenCL, for nearly sorted rows. It refuses long ones. */
    ODD_EVEN,
    /** On Vulkan, for very many tiny rows. It refuses long ones. */
    BUBBLE
}

/** Vulkan compute, through LWJGL. Kernels take push constants alone, and reach memory by address. */
@NullMarked
package io.warmsort.ffi.vulkan;

import org.jspecify.annotations.NullMarked;

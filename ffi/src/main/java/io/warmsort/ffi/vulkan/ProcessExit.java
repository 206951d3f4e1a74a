package io.warmsort.ffi.vulkan;

import static java.lang.foreign.ValueLayout.ADDRESS;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;

/** How the process ends once a driver is loaded. */
final class ProcessExit {
    private ProcessExit() {}

    /**
     * Makes the process end, with its usual status and after Java's shutdown hooks, before the exit handlers of the
     * native libraries that are loaded now. They free nothing that the system would not, and NVIDIA's pull the
     * ground from under a thread of that driver.
     */
    static void skipNativeHandlers() {
        Linker linker = Linker.nativeLinker();
        SymbolLookup libc = linker.defaultLookup();
        try {
            // Handlers run newest first, and get the status as their first argument.
            linker.downcallHandle(libc.findOrThrow("on_exit"), FunctionDescriptor.ofVoid(ADDRESS, ADDRESS))
                    .invoke(libc.findOrThrow("_exit"), MemorySegment.NULL);
        } catch (Throwable e) {
            throw new IllegalStateException("cannot call on_exit", e);
        }
    }
}

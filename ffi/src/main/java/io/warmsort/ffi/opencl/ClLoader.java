package io.warmsort.ffi.opencl;

import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.Optional;

/** The ICD loader, which stays loaded for the life of the process. */
final class ClLoader {
    /** Empty on a host that has no loader. */
    static final Optional<SymbolLookup> LIBRARY = load();

    private ClLoader() {}

    private static Optional<SymbolLookup> load() {
        try {
            return Optional.of(SymbolLookup.libraryLookup("libOpenCL.so.1", Arena.global()));
        } catch (IllegalArgumentException notInstalled) {
            return Optional.empty();
        }
    }
}

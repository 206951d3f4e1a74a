package io.warmsort.daemon.job;

import java.util.Optional;

/**
 * A sort of keys alone.
 *
 * @param engine empty for {@code auto}
 * @param radix whether the caller named the radix sort
 */
public record SortJob(Input keys, boolean descending, Optional<EngineKind> engine, boolean radix, Optional<Slice> out) {
    public SortJob {
        if (keys.shape().size() > 1) {
            throw JobException.unsupported("keys.shape", "sorting an array of shape " + keys.shape());
        }
        if (radix && engine.isPresent() && engine.get() != EngineKind.OPENCL) {
            throw JobException.invalid(
                    "algorithm", "the radix algorithm runs on the opencl engine, but the engine is " + engine.get());
        }
    }
}

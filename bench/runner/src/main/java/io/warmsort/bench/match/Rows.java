package io.warmsort.bench.match;

import static io.warmsort.bench.match.Features.WIDTH;

import java.lang.foreign.MemorySegment;

/** Descriptors, end to end. */
public record Rows(DescriptorType type, MemorySegment memory) {
    int count() {
        return Math.toIntExact(memory.byteSize() / type.rowBytes());
    }

    float get(int row, int component) {
        return type.component(memory, (long) row * WIDTH + component);
    }
}

package io.warmsort.daemon.job;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/**
 * An array that a job made. It can be read only while it is being delivered.
 *
 * @param slice the caller's buffer that holds it, if the caller gave one
 */
public record Result(DType type, List<Long> shape, Optional<Slice> slice, Contents contents) {
    /** Bytes that may be on a device. */
    public interface Contents {
        static Contents of(MemorySegment data) {
            return new Contents() {
                @Override
                public long bytes() {
                    return data.byteSize();
                }

                @Override
                public void read(long offset, MemorySegment target) {
                    target.copyFrom(data.asSlice(offset, target.byteSize()));
                }
            };
        }

        long bytes();

        void read(long offset, MemorySegment target);
    }
}

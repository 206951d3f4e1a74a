package io.warmsort.daemon.rpc;

import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.Slice;
import io.warmsort.protocol.Wire;
import java.util.Optional;

/** Adds up the results of a unary call before any work is done, and refuses what a stock client could not receive. */
final class InlineRoom {
    private final ResultForm form;
    private long bytes;

    InlineRoom(ResultForm form) {
        this.form = form;
    }

    /** Counts a result, unless it goes to a buffer. */
    void claim(String field, Optional<Slice> out, DType type, long elements) {
        if (out.isEmpty()) {
            bytes += elements * (form == ResultForm.LITERAL ? Literals.MOST_WIRE_BYTES : type.bytes());
        }
        if (bytes > Wire.INLINE_BYTES) {
            throw JobException.invalid(
                    field,
                    "the results may take %d bytes or more, but a unary call returns at most %d: use Run, or buffers for them"
                            .formatted(bytes, Wire.INLINE_BYTES));
        }
    }
}

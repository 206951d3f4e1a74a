package io.warmsort.daemon.job;

import java.util.Optional;

/**
 * Where an array starts in a buffer.
 *
 * @param field the request's field that names it
 */
public record Slice(String field, String bufferId, long offset) {
    /** Refuses a buffer for a result that the job does not have. */
    static void refuse(Optional<Slice> out, String reason) {
        out.ifPresent(slice -> {
            throw JobException.invalid(slice.field(), slice.field() + " is given, but " + reason);
        });
    }
}

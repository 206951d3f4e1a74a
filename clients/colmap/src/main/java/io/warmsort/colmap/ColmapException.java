package io.warmsort.colmap;

import org.jspecify.annotations.Nullable;

/** A database or a pair list cannot be used. The message says why, in words for the user. */
public final class ColmapException extends RuntimeException {
    private static final long serialVersionUID = 1;

    ColmapException(String message) {
        this(message, null);
    }

    ColmapException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}

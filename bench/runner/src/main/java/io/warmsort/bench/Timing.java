package io.warmsort.bench;

import java.util.Locale;

/** What a time covers. Only times of one kind are compared. */
public enum Timing {
    /** Device memory to device memory, by the device's clock. */
    DEVICE,
    /** As the caller sees it, by the wall clock. */
    HOST;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

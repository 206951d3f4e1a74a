package io.warmsort.daemon.job;

/** Whose jobs and buffers these are. */
public record Principal(String name) {
    public static Principal ofUid(int uid) {
        return new Principal("uid " + Integer.toUnsignedString(uid));
    }
}

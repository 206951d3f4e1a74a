package io.warmsort.daemon.plan;

import java.util.Optional;

/**
 * What matching needs to know of a Vulkan device.
 *
 * @param byteTile its matrix product of u8 rows, if it has one
 * @param halfTile its matrix product of f16 rows, if it has one
 */
public record MatchDevice(
        Kind kind,
        int sharedMemoryBytes,
        int mostGroupInvocations,
        int subgroupSize,
        Optional<Tile> byteTile,
        Optional<Tile> halfTile) {
    public enum Kind {
        SOFTWARE,
        INTEGRATED,
        DISCRETE
    }

    /** One product of {@code queries} rows by {@code slots} rows, each {@code bytes} long. */
    public record Tile(int queries, int slots, int bytes) {
        /** Whether the kernels' alignment and padding suit it. */
        public boolean usable() {
            return (queries == 8 || queries == 16)
                    && (slots == 8 || slots == 16)
                    && (bytes == 8 || bytes == 16 || bytes == 32);
        }
    }

    public boolean hasMatrices() {
        return byteTile.isPresent() || halfTile.isPresent();
    }

    public MatchDevice withoutMatrices() {
        return new MatchDevice(
                kind, sharedMemoryBytes, mostGroupInvocations, subgroupSize, Optional.empty(), Optional.empty());
    }
}

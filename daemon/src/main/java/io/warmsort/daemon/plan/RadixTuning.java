package io.warmsort.daemon.plan;

import java.util.List;

/**
 * The sizes that the radix kernels are built with.
 *
 * @param scatterItems the keys of one thread in a tile
 * @param countItems the keys of one thread in a batch
 * @param counterBits how many bits of the order one counting pass learns; it takes 2 bytes of local memory a counter
 * @param leafThreads the group sizes of the leaf kernels, ascending
 * @param leafTarget the mean bucket length to aim for, a few standard deviations below what a leaf kernel holds
 */
public record RadixTuning(
        int scatterThreads,
        int scatterItems,
        int countThreads,
        int countItems,
        int counterBits,
        List<Integer> leafThreads,
        int leafTarget) {
    /** The keys of one thread in a leaf. */
    public static final int RUN = 9;

    /** A segment is split at least this many bits further. */
    public static final int LEAST_DIGIT_BITS = 3;

    /** Needs 256 threads and 32 KiB of local memory, which is OpenCL's minimum. */
    public static RadixTuning portable(int keyBytes) {
        return new RadixTuning(256, keyBytes == Long.BYTES ? 8 : 16, 256, 8, 13, List.of(32, 128, 256), 1024);
    }

    /** Needs 1024 threads and 140 KiB of local memory. Tuned on an H100. */
    public static RadixTuning large(int keyBytes) {
        return new RadixTuning(
                512,
                keyBytes == Long.BYTES ? 16 : 24,
                1024,
                keyBytes == Long.BYTES ? 8 : 16,
                16,
                List.of(128, 512, 640, 1024),
                4096);
    }

    public int tileItems() {
        return scatterThreads * scatterItems;
    }

    public int largestLeaf() {
        return leafThreads.getLast() * RUN;
    }

    public int mostThreads() {
        return Math.max(leafThreads.getLast(), Math.max(scatterThreads, countThreads));
    }
}

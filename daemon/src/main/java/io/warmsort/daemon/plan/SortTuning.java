package io.warmsort.daemon.plan;

import java.util.List;

/**
 * The sizes that the OpenCL kernels are built with.
 *
 * @param scatterItems the items of one thread in a radix tile
 * @param countItems the keys of one thread in a counting batch
 * @param counterBits how many bits of the order one counting pass learns; it takes 2 bytes of local memory a counter
 * @param leafThreads the group sizes of the leaf kernels, ascending
 * @param leafTarget the mean bucket length to aim for, a few standard deviations below what a leaf kernel holds
 */
public record SortTuning(
        int scatterThreads,
        int scatterItems,
        int countThreads,
        int countItems,
        int counterBits,
        List<Integer> leafThreads,
        int leafTarget) {
    /** The items of one thread in a leaf. */
    public static final int RUN = 9;

    /** Needs 256 threads and 32 KiB of local memory, which is OpenCL's minimum. */
    public static SortTuning portable(ItemFormat format) {
        return format.localBytes() <= Long.BYTES
                ? new SortTuning(256, 64 / format.localBytes(), 256, 8, 13, List.of(32, 128, 256), 1024)
                : new SortTuning(256, 4, 256, 8, 13, List.of(32, 64, 128), 512);
    }

    /** Needs 1024 threads and up to 180 KiB of local memory. Tuned on an H100. */
    public static SortTuning large(ItemFormat format) {
        int scatterItems = switch (format.localBytes()) {
            case 4 -> 24;
            case 8 -> format.indexed() ? 15 : 16;
            case 12 -> 13;
            default -> 8;
        };
        int countItems = format.keyBytes() == Long.BYTES ? 8 : 16;
        return new SortTuning(512, scatterItems, 1024, countItems, 16, List.of(32, 128, 512, 640, 1024), 4096);
    }

    public int tileItems() {
        return scatterThreads * scatterItems;
    }

    public int largestLeaf() {
        return leafThreads.getLast() * RUN;
    }

    /** The smallest leaf kernel that holds so many items, or else the largest. */
    public int leafThreadsFor(long items) {
        return leafThreads.stream()
                .filter(threads -> items <= (long) threads * RUN)
                .findFirst()
                .orElse(leafThreads.getLast());
    }

    /** A merge tile divides the largest leaf, from which merging starts. */
    public int mergeThreads() {
        return leafThreads.getLast() / 2;
    }

    /** The group sizes of the selection kernels. Each keeps at most one item a thread. */
    public List<Integer> selectThreads() {
        return List.of(leafThreads.getFirst(), leafThreads.getLast());
    }

    public int mostThreads() {
        return Math.max(leafThreads.getLast(), Math.max(scatterThreads, countThreads));
    }
}

package io.warmsort.daemon.plan;

import java.util.List;

/**
 * The sizes that the OpenCL kernels are built with.
 *
 * @param threadItems the items of one thread in a scattered or dealt tile; a multiple of 4
 * @param dealDigits the most digits of a dealt span: a power of two, up to the largest leaf kernel's threads
 * @param digitItems the mean length of a dealt digit. A few of them nearly fill a collected leaf.
 * @param bucketItems the mean length of a scattered bucket
 * @param collectWindows how many times {@link #RUN} items a thread of a collected leaf holds. With 2, more leaves are
 *     in flight on a unit, but equal keys wait for each other at their bins, and an argsort has many.
 * @param collectThreads the group size for a collected leaf
 * @param longDigitThreads the same for a row with too few digits. More pay only while two such groups fit a unit.
 * @param leafThreads the group sizes of the leaf kernels for whole rows, ascending
 * @param countedKeyBytes the widest key for whose every value there is a counter in local memory
 */
public record SortTuning(
        int scatterThreads,
        int dealThreads,
        int threadItems,
        int dealDigits,
        int digitItems,
        int bucketItems,
        int collectWindows,
        int collectThreads,
        int longDigitThreads,
        List<Integer> leafThreads,
        int countedKeyBytes) {
    /** The items of one thread in a leaf. */
    public static final int RUN = 9;

    /** Each digit of a scatter writes to pages of its own, and beyond 128 an H100 starts to miss their addresses. */
    private static final int MOST_SCATTER_DIGITS = 256;

    /** Digits of so many times their usual length would often outgrow the usual leaf. */
    private static final double LONG_DIGIT = 1.1;

    /** Needs 256 threads and 32 KiB of local memory, which is OpenCL's minimum. */
    public static SortTuning portable(ItemFormat format) {
        List<Integer> leafThreads = List.of(32, 128, 256);
        return switch (format.localBytes()) {
            case 4 -> new SortTuning(256, 256, 16, 256, 540, 1 << 17, 2, 128, 128, leafThreads, 1);
            case 8 -> new SortTuning(256, 256, 8, 256, 540, 1 << 17, 1, 256, 256, leafThreads, 1);
            default -> new SortTuning(256, 256, 4, 128, 260, 1 << 15, 1, 128, 128, List.of(32, 64, 128), 1);
        };
    }

    /** Needs 1024 threads and up to 170 KiB of local memory. Tuned on an H100. */
    public static SortTuning large(ItemFormat format) {
        List<Integer> leafThreads = List.of(32, 128, 512, 640, 1024);
        return switch (format.localBytes()) {
            case 4 -> new SortTuning(512, 512, 32, 1024, 2200, 1 << 21, 2, 256, 512, leafThreads, 2);
            case 8 ->
                format.indexed()
                        ? new SortTuning(512, 512, 16, 1024, 2200, 1 << 21, 1, 512, 512, leafThreads, 2)
                        : new SortTuning(512, 1024, 16, 1024, 2200, 1 << 21, 2, 256, 512, leafThreads, 2);
            case 12 -> new SortTuning(512, 512, 12, 1024, 2200, 1 << 21, 1, 512, 512, leafThreads, 2);
            default -> new SortTuning(512, 1024, 8, 1024, 2200, 1 << 21, 1, 512, 512, leafThreads, 2);
        };
    }

    public int scatterTile() {
        return scatterThreads * threadItems;
    }

    public int dealTile() {
        return dealThreads * threadItems;
    }

    public int scatterDigits() {
        return Math.min(dealDigits, MOST_SCATTER_DIGITS);
    }

    /** A longer span is better scattered than dealt. */
    public int longestMedium() {
        return Math.min(2 * dealDigits * digitItems, longestDealt());
    }

    /** A leaf has a window for each tile that it collects from. */
    public int longestDealt() {
        return collectThreads * collectWindows * dealTile();
    }

    /** The items of one thread in a collected leaf. */
    public int collectRun() {
        return collectWindows * RUN;
    }

    /** The group size for the leaves of even rows that are dealt whole. */
    public int collectThreadsFor(long length) {
        return length > LONG_DIGIT * dealDigits * digitItems ? longDigitThreads : collectThreads;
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

    /** The group size of the radix kernels that have a thread for each digit. */
    public int planThreads() {
        return leafThreads.getLast();
    }

    public int mostThreads() {
        return Math.max(leafThreads.getLast(), Math.max(scatterThreads, dealThreads));
    }
}

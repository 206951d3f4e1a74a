package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.plan.VulkanSortTuning.Shape;

/**
 * One crossing of device memory by a sort. Its kernel says what {@code top} and {@code steps} mean.
 *
 * @param cost the time for each item, in network steps
 */
record SortPass(String kernel, Shape shape, Places places, int top, int steps, boolean flips, long cost) {
    /** What it costs to read and write an item in device memory. */
    static final int CROSSING_COST = 8;

    /** Up to this many invocations run in lockstep, however few of them have work. */
    static final int LANES = 32;

    /**
     * What a pass sees of each row: 2^bits places, in runs of 2^runBits, of which the row holds 2^gapBits for each one
     * that is seen.
     */
    record Places(int bits, int runBits, int gapBits) {
        static Places whole(int bits) {
            return new Places(bits, 0, 0);
        }

        Places everyOtherRun() {
            return new Places(bits - 1, runBits, gapBits + 1);
        }
    }

    long groupWork(int itemWords) {
        return (cost * itemWords * Math.max(LANES, shape.threads())) << shape.heldBits();
    }
}

package io.warmsort.client;

import java.util.List;

/** A sorting network's run on a device, one step at a time. */
public record Trace(List<Step> steps, JobStats stats) {
    /**
     * One round of comparisons.
     *
     * @param name flip, disperse, even or odd
     * @param span the length of the blocks within which keys meet
     * @param keys as read back from the device after the step
     */
    public record Step(String name, int span, int mask, int shift, long swaps, Array keys) {
        /** The index that this one is compared with. It may lie outside the array, and the key then stays. */
        public int partner(int index) {
            return ((index - shift) ^ mask) + shift;
        }
    }
}

package io.warmsort.daemon.plan;

import io.warmsort.daemon.job.JobException;
import java.util.OptionalInt;

/**
 * The sizes that Vulkan's sorts work in. None of them changes a result.
 *
 * @param tile the bitonic sort's work-groups, where the device has the shared memory for them
 * @param global those of its steps beyond a tile, which hold at most twice the items an invocation
 * @param submissionWork the words of items that pass through a network step, or work as slow, in one submission
 */
public record VulkanSortTuning(Shape tile, Shape global, int sharedMemoryBytes, int mostThreads, long submissionWork) {
    /** A work-group whose invocations each hold 2^heldBits items, and so can fuse that many steps. */
    public record Shape(int threads, int heldBits) {
        /** The logarithm of the group's items. */
        public int bits() {
            return Integer.numberOfTrailingZeros(threads) + heldBits;
        }
    }

    public static VulkanSortTuning of(MatchDevice device) {
        int most = Integer.highestOneBit(device.mostGroupInvocations());
        // A submission takes the slowest device of each kind a few tenths of a second.
        long work = switch (device.kind()) {
            case SOFTWARE -> 1L << 26;
            case INTEGRATED -> 1L << 31;
            case DISCRETE -> 1L << 34;
        };
        return new VulkanSortTuning(
                new Shape(Math.min(512, most), 3), new Shape(128, 4), device.sharedMemoryBytes(), most, work);
    }

    /** Refuses a work-group size whose invocations could not hold two items each. */
    public void require(OptionalInt groupSize, int itemBytes) {
        int most = Math.min(mostThreads, mostTileItems(itemBytes) / 2);
        if (groupSize.orElse(most) > most) {
            throw JobException.invalid(
                    "work_group_size",
                    "work_group_size is %d, but this device allows at most %d for this job"
                            .formatted(groupSize.getAsInt(), most));
        }
    }

    /** Where shared memory is short, each invocation holds fewer items. */
    public Shape tile(OptionalInt groupSize, int itemBytes) {
        int threads = groupSize.orElse(tile.threads());
        int mostHeldBits = Integer.numberOfTrailingZeros(mostTileItems(itemBytes) / threads);
        return new Shape(threads, Math.min(tile.heldBits(), mostHeldBits));
    }

    private int mostTileItems(int itemBytes) {
        return Integer.highestOneBit(sharedMemoryBytes / itemBytes);
    }
}

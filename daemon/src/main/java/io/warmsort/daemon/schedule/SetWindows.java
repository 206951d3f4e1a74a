package io.warmsort.daemon.schedule;

import io.warmsort.daemon.job.DescriptorSet;
import io.warmsort.daemon.job.SetOffsets;
import io.warmsort.daemon.memory.Region;
import io.warmsort.daemon.memory.Storage;
import java.util.BitSet;
import java.util.List;

/**
 * Puts descriptor sets where an engine can read them. Sets that it cannot read where they are go in blocks of
 * consecutive sets: one window of its memory shows a block of query sets, and one a block of train sets. A set is copied
 * only when a pair needs it.
 */
final class SetWindows {
    /** One side's view of the sets. */
    final class Window {
        private final Region memory;
        private final BitSet copied = new BitSet();
        private int shownBlock;

        private Window(Region memory) {
            this.memory = memory;
        }

        Storage storage() {
            return memory.storage();
        }

        /** The set, which stays readable until one of another block is asked for. */
        DescriptorSet show(int set) {
            int block = blockOf(set);
            long offset = sets.start(set) - sets.start(block);
            if (block != shownBlock) {
                shownBlock = block;
                copied.clear();
            }
            if (!memory.equals(home) && !copied.get(set - block)) {
                long bytes = sets.start(set + 1) - sets.start(set);
                task.copy(() -> home.slice(sets.start(set), bytes).copyTo(memory.slice(offset, bytes)));
                copied.set(set - block);
            }
            return new DescriptorSet("set " + set, memory.start() + offset, sets.rows(set));
        }
    }

    private final Task task;
    private final SetOffsets sets;
    private final Region home;
    private final Window queries;
    private final Window train;
    private final int[] blocks;

    /**
     * Cuts the sets into blocks that fit the windows.
     *
     * @param home all the sets, end to end
     * @param windows one region that holds them all, which may be their home, or two of equal size
     */
    SetWindows(Task task, SetOffsets sets, Region home, List<Region> windows) {
        this.task = task;
        this.sets = sets;
        this.home = home;
        this.queries = new Window(windows.getFirst());
        this.train = windows.size() == 1 ? queries : new Window(windows.getLast());
        this.blocks = new int[sets.count()];
        for (int set = 0, first = 0; set < blocks.length; set++) {
            if (sets.start(set + 1) - sets.start(first) > windows.getFirst().bytes()) {
                first = set;
            }
            blocks[set] = first;
        }
    }

    Window queries() {
        return queries;
    }

    Window train() {
        return train;
    }

    /** Equal for pairs that the windows can show at once, and below the square of the number of sets. */
    long tile(int querySet, int trainSet) {
        return (long) blockOf(querySet) * sets.count() + blockOf(trainSet);
    }

    /** A block goes by the number of its first set. */
    private int blockOf(int set) {
        return blocks[set];
    }
}

package io.warmsort.daemon.memory;

import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.JobException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** All the memory of one job. It is taken in one step, because jobs that each hold a part would deadlock. */
public final class Reservation implements AutoCloseable {
    private final List<Block> blocks = new ArrayList<>();
    private final List<Block> alongside = new ArrayList<>();

    /** Plans a block, which has storage after {@link #acquire}. */
    public Block plan(Pool pool, long bytes) {
        var block = new Block(pool, bytes);
        blocks.add(block);
        return block;
    }

    public Region planRegion(Pool pool, long bytes) {
        return Region.of(plan(pool, bytes), bytes);
    }

    /** What could still be planned in a pool, less a margin for rounding up. */
    public long spare(Pool pool) {
        long left = pool.budget().room() - bytesIn(pool.budget(), blocks);
        return Math.max(0, left - left / 16);
    }

    /** Notes a buffer that the job uses, since waiting will never free its memory. */
    public void planAround(Buffer buffer) {
        Block block = buffer.block();
        if (!alongside.contains(block)) {
            alongside.add(block);
        }
    }

    /** Why no amount of waiting would make the plan fit, if that is so. */
    public Optional<String> obstacle() {
        for (Block block : blocks) {
            Budget budget = block.pool().budget();
            long total = bytesIn(budget, blocks) + bytesIn(budget, alongside);
            if (total > budget.limit()) {
                return Optional.of("this needs %d bytes of %s, but the server may use %d"
                        .formatted(total, budget, budget.limit()));
            }
            if (block.bytes() > block.pool().largestBlock()) {
                return Optional.of("this needs %d bytes of %s in one piece, but the largest is %d"
                        .formatted(block.bytes(), budget, block.pool().largestBlock()));
            }
        }
        return Optional.empty();
    }

    /** Whether the plan fits beside the buffers that callers hold now. */
    public boolean hasRoom() {
        return blocks.stream()
                .map(block -> block.pool().budget())
                .allMatch(budget -> bytesIn(budget, blocks) <= budget.room());
    }

    /** Waits for the memory. If that fails, it holds none. */
    public void acquire(Cancellation cancellation) {
        obstacle().ifPresent(obstacle -> {
            throw JobException.tooLarge(obstacle);
        });
        // Every job takes budgets in the same order.
        Map<Budget, List<Block>> byBudget = new TreeMap<>(Comparator.comparingLong(Budget::serial));
        blocks.forEach(block -> byBudget.computeIfAbsent(block.pool().budget(), _ -> new ArrayList<>())
                .add(block));
        try {
            byBudget.forEach((budget, share) -> budget.charge(share, cancellation));
            blocks.forEach(Block::fill);
        } catch (RuntimeException | Error e) {
            close();
            throw e;
        }
    }

    @Override
    public void close() {
        blocks.forEach(Block::close);
    }

    private static long bytesIn(Budget budget, List<Block> blocks) {
        return blocks.stream()
                .filter(block -> block.pool().budget().equals(budget))
                .mapToLong(Block::bytes)
                .sum();
    }
}

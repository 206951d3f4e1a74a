package io.warmsort.daemon.schedule;

import io.warmsort.daemon.engine.MatchEngine;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.PairList;
import io.warmsort.daemon.job.SetPair;
import io.warmsort.daemon.plan.BatchLimits;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Cuts a pair list into batches, ordered so that the windows seldom change their blocks. */
final class PairBatches {
    /** So many bits number the pairs that are ordered at once. With a tile's 44 they make a positive long. */
    private static final int SLAB_BITS = 19;

    /** The pairs' sets are readable until the next batch is taken. */
    record Batch(List<Long> positions, List<SetPair> pairs) {}

    private final PairList list;
    private final SetWindows windows;
    private final BatchLimits limits;
    private final int width;
    private final Predicate<List<SetPair>> fitsScratch;
    private long[] slab = {};
    private long slabStart;
    private int taken;

    PairBatches(
            PairList list, SetWindows windows, BatchLimits limits, int width, Predicate<List<SetPair>> fitsScratch) {
        this.list = list;
        this.windows = windows;
        this.limits = limits;
        this.width = width;
        this.fitsScratch = fitsScratch;
    }

    boolean hasNext() {
        return slabStart + taken < list.size();
    }

    Batch next() {
        if (taken == slab.length) {
            orderNextSlab();
        }
        List<SetPair> pairs = gather();
        while (!fitsScratch.test(pairs)) {
            if (pairs.size() == 1) {
                throw JobException.tooLarge(
                        "pairs[" + position(taken) + "] needs more memory than the device has left");
            }
            pairs = pairs.subList(0, pairs.size() / 2);
        }
        List<Long> positions = IntStream.range(taken, taken + pairs.size())
                .mapToObj(this::position)
                .toList();
        taken += pairs.size();
        return new Batch(positions, pairs);
    }

    private List<SetPair> gather() {
        List<SetPair> pairs = new ArrayList<>();
        long queries = 0;
        double comparisons = 0;
        int end = Math.min(slab.length, taken + MatchEngine.MOST_PAIRS);
        for (int i = taken; i < end && slab[i] >> SLAB_BITS == slab[taken] >> SLAB_BITS; i++) {
            var pair = new SetPair(
                    windows.queries().show(list.query(position(i))),
                    windows.train().show(list.train(position(i))));
            queries += pair.query().rows();
            comparisons += (double) pair.query().rows() * (double) pair.train().rows() * width;
            if (!pairs.isEmpty() && (queries > limits.queries() || comparisons > limits.comparisons())) {
                break;
            }
            pairs.add(pair);
        }
        return pairs;
    }

    private void orderNextSlab() {
        slabStart += slab.length;
        taken = 0;
        slab = new long[(int) Math.min(1 << SLAB_BITS, list.size() - slabStart)];
        Arrays.setAll(slab, i -> (windows.tile(list.query(slabStart + i), list.train(slabStart + i)) << SLAB_BITS) | i);
        Arrays.sort(slab);
    }

    private long position(int index) {
        return slabStart + (slab[index] & ((1 << SLAB_BITS) - 1));
    }
}

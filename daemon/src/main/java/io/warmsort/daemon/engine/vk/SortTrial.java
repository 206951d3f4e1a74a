package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.engine.SortArrays;
import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.Nans;
import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.plan.NetworkStep;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.ffi.DriverException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Comparator;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Compiles one algorithm's kernels for items of one size, and holds them to Java's sort before they serve a job. */
record SortTrial(Algorithm algorithm, int itemWords) {
    static final int MOST_ITEM_WORDS = 3;

    private static final int BUBBLE_KEYS = 50;
    private static final int TOP = 40;

    /** In either word, keeps a float finite and positive, so that it sorts as its bits do, and makes ties. */
    private static final int KEY_MASK = 0x3f00_0003;

    void run(VulkanSorter sorter) {
        int count = algorithm == Algorithm.BUBBLE
                ? BUBBLE_KEYS
                : (2 << sorter.tuning().tile().bits()) + 1;
        DType type = itemWords == 1 ? DType.F32 : DType.F64;
        int indexBytes = itemWords == MOST_ITEM_WORDS ? Integer.BYTES : 0;
        for (int limit : new int[] {count, TOP}) {
            if (!passes(sorter, new SortSpec(type, false, Nans.REJECT, Rows.one(count), limit, true, indexBytes, 0))) {
                throw new DriverException(
                        "the warm-up's %s sort of %s keys is wrong".formatted(algorithm, type), false);
            }
        }
    }

    private boolean passes(VulkanSorter sorter, SortSpec spec) {
        int count = (int) spec.rows().keys();
        int width = spec.type().bytes() / Integer.BYTES;
        int[] words = new SplittableRandom(1)
                .ints((long) count * width)
                .map(word -> word & KEY_MASK)
                .toArray();
        int[] order = IntStream.range(0, count)
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(i -> words[i * width + width - 1])
                        .thenComparingInt(i -> words[i * width]))
                .limit(spec.limit())
                .mapToInt(i -> i)
                .toArray();
        int[] sortedWords = Arrays.stream(order)
                .flatMap(i -> Arrays.stream(words, i * width, (i + 1) * width))
                .toArray();

        var plan = SortPlan.of(spec, algorithm);
        OpenDevice device = sorter.device();
        try (var keys = device.allocate((long) words.length * Integer.BYTES);
                var sorted = device.allocate(keys.bytes());
                var indices = device.allocate(keys.bytes());
                var scratch = device.allocate(sorter.scratchBytes(plan))) {
            keys.write(0, MemorySegment.ofArray(words));
            sorter.run(plan, new SortArrays(keys, scratch, sorted, indices, scratch, scratch), Cancellation.NEVER);
            if (spec.stable()) {
                return holds(sorted, sortedWords) && holds(indices, order);
            }
            var row = SortSpec.ofKeys(spec.type(), false, order.length);
            return sorter.step(row, new NetworkStep(NetworkStep.Kind.EVEN, 2), sorted) == 0
                    && holds(sorted, sortedWords);
        }
    }

    private static boolean holds(VulkanStorage storage, int[] expected) {
        var actual = new int[expected.length];
        storage.read(0, MemorySegment.ofArray(actual));
        return Arrays.equals(actual, expected);
    }
}

package io.warmsort.daemon.engine.cl;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.plan.RadixTuning;
import io.warmsort.ffi.opencl.ClBuffer;
import io.warmsort.ffi.opencl.ClContext;
import io.warmsort.ffi.opencl.ClEvent;
import io.warmsort.ffi.opencl.ClKernel;
import io.warmsort.ffi.opencl.ClPinnedMemory;
import io.warmsort.ffi.opencl.ClProgram;
import io.warmsort.ffi.opencl.ClQueue;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** The radix sort of cl/radix, for keys of one width. It runs one job at a time. */
final class RadixSort implements AutoCloseable {
    /** Positions on the device have 32 bits. */
    static final long MOST_KEYS = (1L << 32) - 1;

    /** Drivers print a count of warnings on stderr, such as of loops that they chose not to unroll. */
    private static final String BUILD_OPTIONS = "-cl-std=CL1.2 -w";

    private static final int DIGITS = 256;

    // Entries of the tally, as in work.cl.
    private static final int SEGMENTS = 0;
    private static final int TILES = 1;
    private static final int UNCOUNTED_TILES = 2;
    private static final int FILLS = 5;
    private static final int LEAVES = 6;

    private record Step(ClKernel kernel, int threads) {}

    private final Resources resources;
    private final ClQueue queue;
    private final RadixTuning tuning;
    private final int countGroups;
    private final ClBuffer tally;
    private final ClPinnedMemory tallyCopy;
    private final Step admit;
    private final Step plan;
    private final Step count;
    private final Step route;
    private final Step scatter;
    private final Step fill;
    private final List<Step> leaves;

    static RadixSort build(ClContext context, ClQueue queue, RadixVariant variant) {
        return Resources.owning(resources -> new RadixSort(resources, context, queue, variant));
    }

    private RadixSort(Resources resources, ClContext context, ClQueue queue, RadixVariant variant) {
        this.resources = resources;
        this.queue = queue;
        tuning = variant.tuning();
        // Enough for 1024 threads on each unit. More groups would only publish more copies of the counters.
        countGroups = context.device().computeUnits() * Math.ceilDiv(1024, tuning.countThreads());
        long tallyBytes = (LEAVES + tuning.leafThreads().size()) * JAVA_INT.byteSize();
        tally = resources.add(new ClBuffer(context, tallyBytes));
        tallyCopy = resources.add(new ClPinnedMemory(context, queue, tallyBytes));

        ClProgram program = resources.add(ClProgram.build(context, variant.source(), BUILD_OPTIONS));
        admit = step(program, "admit", DIGITS);
        plan = step(program, "plan", tuning.leafThreads().getLast());
        count = step(program, "count", tuning.countThreads());
        route = step(program, "route", DIGITS);
        scatter = step(program, "scatter", tuning.scatterThreads());
        fill = step(program, "fill", DIGITS);
        leaves = IntStream.range(0, tuning.leafThreads().size())
                .mapToObj(i -> step(program, "leaf" + i, tuning.leafThreads().get(i)))
                .toList();
    }

    private Step step(ClProgram program, String name, int threads) {
        return new Step(resources.add(new ClKernel(program, name)), threads);
    }

    RadixTuning tuning() {
        return tuning;
    }

    long scratchBytes(DType type, long keys) {
        return new RadixWorkspace(tuning, type, keys).bytes();
    }

    /** See {@link io.warmsort.daemon.engine.SortEngine#sort}. There must be at least one key. */
    Duration sort(
            DType type,
            boolean descending,
            long keys,
            ClBuffer input,
            ClBuffer output,
            ClBuffer scratch,
            Cancellation cancellation) {
        try (var timeline = new Timeline()) {
            var job = new Job(new RadixWorkspace(tuning, type, keys), descending, input, output, scratch, timeline);
            int[] listed = job.admit(keys);
            job.finish(listed);
            while (listed[SEGMENTS] > 0) {
                cancellation.check();
                listed = job.split(listed);
                job.finish(listed);
            }
            return timeline.await();
        }
    }

    @Override
    public void close() {
        resources.close();
    }

    /** One sort in progress. Each split moves the unfinished keys between the scratch buffer and the output. */
    private final class Job {
        private final RadixWorkspace workspace;
        private final boolean descending;
        private final ClBuffer output;
        private final ClBuffer scratch;
        private final Timeline timeline;
        private ClBuffer unfinished;
        private boolean encoded;
        private int level;

        Job(
                RadixWorkspace workspace,
                boolean descending,
                ClBuffer input,
                ClBuffer output,
                ClBuffer scratch,
                Timeline timeline) {
            this.workspace = workspace;
            this.descending = descending;
            this.unfinished = input;
            this.output = output;
            this.scratch = scratch;
            this.timeline = timeline;
        }

        int[] admit(long keys) {
            launch(admit, 1, output, keys);
            if (keys <= tuning.largestLeaf()) {
                return await(readTally());
            }
            // The device would idle while it was asked for what is plain.
            int[] listed = new int[LEAVES + leaves.size()];
            listed[SEGMENTS] = 1;
            listed[TILES] = Math.toIntExact(Math.ceilDiv(keys, tuning.tileItems()));
            listed[UNCOUNTED_TILES] = listed[TILES];
            return listed;
        }

        int[] split(int[] listed) {
            level++;
            ClBuffer target = level % 2 == 1 ? scratch : output;
            launch(plan, listed[SEGMENTS], target, 0);
            launch(count, Math.min(countGroups, listed[UNCOUNTED_TILES]), target, listed[UNCOUNTED_TILES]);
            launch(route, listed[SEGMENTS], target, 0);
            // The tally arrives while the keys move, so the next launches are queued in time.
            ClEvent reading = readTally();
            launch(scatter, listed[TILES], target, 0);
            unfinished = target;
            encoded = true;
            return await(reading);
        }

        void finish(int[] listed) {
            for (int i = leaves.size() - 1; i >= 0; i--) {
                launch(leaves.get(i), listed[LEAVES + i], output, 0);
            }
            launch(fill, listed[FILLS], output, 0);
        }

        private ClEvent readTally() {
            return timeline.add(queue.read(tally, 0, tallyCopy.segment()));
        }

        private int[] await(ClEvent reading) {
            reading.await();
            return tallyCopy.segment().toArray(JAVA_INT);
        }

        private void launch(Step step, int groups, ClBuffer target, long size) {
            if (groups == 0) {
                return;
            }
            try (var arena = Arena.ofConfined()) {
                int seed = ThreadLocalRandom.current().nextInt();
                step.kernel().set(0, unfinished);
                step.kernel().set(1, target);
                step.kernel().set(2, scratch);
                step.kernel().set(3, tally);
                step.kernel().set(4, workspace.pass(arena, level, descending, encoded, seed, size));
                timeline.add(queue.launch(step.kernel(), groups, step.threads()));
            }
        }
    }
}

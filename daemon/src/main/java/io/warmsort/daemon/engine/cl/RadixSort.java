package io.warmsort.daemon.engine.cl;

import static io.warmsort.daemon.engine.cl.SortRun.OUTPUT;

import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.plan.SortTuning;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The radix sort of cl/radix. Each split moves the unfinished items to the other area. */
final class RadixSort {
    private static final int DIGITS = 256;

    // Entries of the tally, as in work.cl.
    private static final int SEGMENTS = 0;
    private static final int TILES = 1;
    private static final int UNCOUNTED_TILES = 2;
    private static final int FILLS = 5;
    private static final int LEAVES = 6;

    private final SortRun run;
    private final SortTuning tuning;
    private final RadixLists lists;
    private Batch unfinished;
    private int level;

    private RadixSort(SortRun run, Batch batch) {
        this.run = run;
        tuning = run.kernels.tuning;
        lists = run.layout.radixLists;
        unfinished = batch;
    }

    static void addTo(KernelSource source, SortTuning tuning) {
        List<Integer> leafThreads = tuning.leafThreads();
        source.define("PLAN_THREADS", leafThreads.getLast())
                .define("COUNT_THREADS", tuning.countThreads())
                .define("COUNT_ITEMS", tuning.countItems())
                .define("COUNTER_BITS", tuning.counterBits())
                .define("SCATTER_THREADS", tuning.scatterThreads())
                .define("SCATTER_ITEMS", tuning.scatterItems())
                .define("LEAF_CLASSES", leafThreads.size())
                .define(
                        "LEAF_THREADS",
                        leafThreads.stream().map(String::valueOf).collect(Collectors.joining(",")))
                .define("LEAF_TARGET", tuning.leafTarget())
                .define("LEAST_DIGIT_BITS", RadixLists.LEAST_DIGIT_BITS)
                .define("MOST_LEAF_CLASSES", RadixLists.MOST_LEAF_CLASSES)
                .define("FILL_ITEMS", RadixLists.FILL_ITEMS)
                .define("SEGMENT_BYTES", RadixLists.SEGMENT_BYTES)
                .define("SPAN_BYTES", RadixLists.SPAN_BYTES)
                .define("FILL_BYTES", RadixLists.FILL_BYTES)
                .include("radix/work.cl", "radix/digit.cl", "radix/enlist.cl", "radix/plan.cl")
                .include("radix/count.cl", "radix/route.cl", "radix/scatter.cl", "radix/fill.cl");
    }

    static void sort(SortRun run, Batch batch) {
        boolean mixed = run.spec.rows() instanceof Rows.Ragged
                && batch.set().firstListed().isEmpty();
        if (batch.longest() <= (mixed ? Leaves.SHORT_ROW : run.kernels.tuning.largestLeaf())) {
            Leaves.sortWhole(run, batch);
        } else {
            new RadixSort(run, batch).splitAndFinish(mixed);
        }
    }

    private void splitAndFinish(boolean withShortRows) {
        Supplier<int[]> admitted = admit();
        if (withShortRows) {
            Leaves.sortShortRows(run, unfinished);
        }
        int[] listed = admitted.get();
        finish(listed);
        while (listed[SEGMENTS] > 0) {
            listed = split(listed);
            finish(listed);
        }
    }

    private Supplier<int[]> admit() {
        if (unfinished.rows() > DIGITS) {
            run.fillTally(0);
        }
        run.launch(
                Family.RADIX,
                "admit",
                Math.ceilDiv(unfinished.rows(), DIGITS),
                DIGITS,
                unfinished,
                OUTPUT,
                lists.pass(0, 0));
        if (run.spec.rows() instanceof Rows.Ragged) {
            return run.readTally();
        }
        // The device would idle while it was asked for what is plain.
        int[] listed = new int[LEAVES + tuning.leafThreads().size()];
        listed[SEGMENTS] = Math.toIntExact(unfinished.rows());
        listed[TILES] = Math.toIntExact(unfinished.rows() * Math.ceilDiv(unfinished.longest(), tuning.tileItems()));
        listed[UNCOUNTED_TILES] = listed[TILES];
        return () -> listed;
    }

    private int[] split(int[] listed) {
        byte[] pass = lists.pass(++level, listed[UNCOUNTED_TILES]);
        Area area = run.areaAfter(unfinished);
        Optional<Area> target = Optional.of(area);
        // Enough for 1024 threads on each unit. More groups would only publish more copies of the counters.
        int countGroups = run.kernels.computeUnits * Math.ceilDiv(1024, tuning.countThreads());

        run.launch(Family.RADIX, "plan", listed[SEGMENTS], tuning.leafThreads().getLast(), unfinished, target, pass);
        run.launch(
                Family.RADIX,
                "count",
                Math.min(countGroups, listed[UNCOUNTED_TILES]),
                tuning.countThreads(),
                unfinished,
                target,
                pass);
        run.launch(Family.RADIX, "route", listed[SEGMENTS], DIGITS, unfinished, target, pass);
        // The tally arrives while the items move, so the next launches are queued in time.
        Supplier<int[]> routed = run.readTally();
        run.launch(Family.RADIX, "scatter", listed[TILES], tuning.scatterThreads(), unfinished, target, pass);
        unfinished = unfinished.in(area);
        return routed.get();
    }

    private void finish(int[] listed) {
        for (int i = tuning.leafThreads().size() - 1; i >= 0; i--) {
            Leaves.sortListed(run, unfinished, tuning.leafThreads().get(i), lists.leaves(i), listed[LEAVES + i]);
        }
        run.launch(Family.RADIX, "fill", listed[FILLS], DIGITS, unfinished, OUTPUT, lists.pass(level, 0));
    }
}

package io.warmsort.daemon.engine.cl;

import static io.warmsort.daemon.engine.cl.SortRun.OUTPUT;

import io.warmsort.daemon.engine.cl.RadixLists.Spans;
import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.plan.SortTuning;
import io.warmsort.ffi.DriverException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The radix sort of cl/radix. Grids are upper bounds, so that the host need not wait for the device between a
 * scatter and the last leaf.
 */
final class RadixSort {
    // Entries of the tally, as in work.cl.
    private static final int OVERFLOWED = 0;
    private static final int LONG_SPANS = 1;
    private static final int LONG_TILES = 2;
    private static final int MEDIUM_SPANS = 3;
    private static final int FILLS = 9;
    private static final int ROWS_OF_CLASS = 10;

    /** Leaves are seldom emptier on average. */
    private static final double LEAF_FILL = 0.66;

    /** Even one misleading sample is rare, so this many mean a fault. */
    private static final int MOST_ATTEMPTS = 32;

    private final SortRun run;
    private final SortTuning tuning;
    private final RadixLists lists;
    private final Batch rows;

    private RadixSort(SortRun run, Batch rows) {
        this.run = run;
        this.rows = rows;
        tuning = run.kernels.tuning;
        lists = run.layout.radixLists;
    }

    static void addSplitting(KernelSource source, SortTuning tuning) {
        addLists(source, tuning)
                .define(
                        "LEAF_THREADS",
                        tuning.leafThreads().stream().map(String::valueOf).collect(Collectors.joining(",")))
                .define("SCATTER_DIGITS", tuning.scatterDigits())
                .define("DEAL_DIGITS", tuning.dealDigits())
                .define("FILL_ITEMS", RadixLists.FILL_ITEMS)
                .include("radix/digit.cl", "radix/plan.cl", "radix/count.cl", "radix/group_tile.cl")
                .include("radix/scatter.cl", "radix/route.cl", "radix/deal.cl", "radix/pack.cl")
                .include("radix/long_leaf.cl", "radix/finish.cl");
    }

    static void addCollecting(KernelSource source, SortTuning tuning) {
        addLists(source, tuning).include("radix/collect.cl");
        IntStream.of(tuning.collectThreads(), tuning.longDigitThreads())
                .distinct()
                .forEach(threads -> source.line("COLLECT_KERNEL(" + threads + ")"));
    }

    private static KernelSource addLists(KernelSource source, SortTuning tuning) {
        return source.define("PLAN_THREADS", tuning.planThreads())
                .define("SCATTER_THREADS", tuning.scatterThreads())
                .define("DEAL_THREADS", tuning.dealThreads())
                .define("THREAD_ITEMS", tuning.threadItems())
                .define("LEAF_CLASSES", tuning.leafThreads().size())
                .define("MOST_LEAF_CLASSES", RadixLists.MOST_LEAF_CLASSES)
                .define("SPAN_BYTES", RadixLists.SPAN_BYTES)
                .define("SEGMENT_BYTES", RadixLists.SEGMENT_BYTES)
                .define("LEAF_BYTES", RadixLists.LEAF_BYTES)
                .define("FILL_BYTES", "(sizeof(Key) + " + RadixLists.FILL_BYTES_BESIDE_KEY + ")")
                .include("sample.cl", "gather.cl", "radix/work.cl");
    }

    static void sort(SortRun run, Batch batch) {
        switch (run.layout.radixWay) {
            case LEAVES -> Leaves.sortWhole(run, batch);
            case COUNTED -> CountingSort.sort(run, batch);
            case SAMPLE_MERGED -> SampleMerge.sort(run, batch);
            case SPLIT -> new RadixSort(run, batch).split();
        }
    }

    private void split() {
        // Of ragged rows. Unless they are listed by length, they are worth grouping on the device.
        boolean alike = rows.set().firstListed().isPresent();
        if (rows.longest() <= (alike ? tuning.largestLeaf() : Leaves.SHORT_ROW)) {
            Leaves.sortWhole(run, rows);
            return;
        }
        for (int attempts = 1; !attempt(attempts == 1); attempts++) {
            if (attempts == MOST_ATTEMPTS) {
                throw new DriverException(
                        "the radix sort's buckets came out too long %d times running".formatted(attempts), false);
            }
        }
    }

    /** Returns false, with the input still whole, in the rare case that a sample has misled it. */
    private boolean attempt(boolean firstAttempt) {
        if (run.spec.rows() instanceof Rows.Ragged) {
            int[] admitted = admit();
            return admitted[LONG_SPANS] == 0
                    || scatterRows(Spans.LISTED_LONG, admitted[LONG_SPANS], admitted[LONG_TILES], firstAttempt);
        }
        if (rows.longest() <= tuning.longestMedium()) {
            deal(rows, run.firstArea, Spans.EVEN_ROWS, rows.rows(), keys());
            return true;
        }
        long tiles = rows.rows() * Math.ceilDiv(rows.longest(), tuning.scatterTile());
        return scatterRows(Spans.EVEN_ROWS, rows.rows(), tiles, firstAttempt);
    }

    /** Sorts the ragged rows that are not long, and returns the tally of the others. */
    private int[] admit() {
        byte[] pass = lists.admission();
        run.fillTally(0);
        launchByDigit("admit", Math.ceilDiv(rows.rows(), tuning.planThreads()), rows, pass);
        var reading = run.readTally();
        Leaves.sortShortRows(run, rows);
        int[] admitted = reading.get();
        List<Integer> classes = tuning.leafThreads();
        for (int i = classes.size() - 1; i >= 0; i--) {
            Leaves.sortListed(run, rows, classes.get(i), lists.rowsOfClass(i), admitted[ROWS_OF_CLASS + i]);
        }
        if (admitted[MEDIUM_SPANS] > 0) {
            deal(rows, run.firstArea, Spans.LISTED_MEDIUM, admitted[MEDIUM_SPANS], keys());
        }
        return admitted;
    }

    private boolean scatterRows(Spans spans, long count, long tiles, boolean firstAttempt) {
        Batch buckets = scatter(rows, run.firstArea, spans, count, tiles, lists.firstScatter(spans, firstAttempt));
        // Waiting for the tally pays only where it may save a deal of nothing.
        boolean dealsAtOnce = !lists.division.expectsLongBuckets;
        if (dealsAtOnce) {
            dealBuckets(buckets, run.firstArea, count, tiles);
        }
        int[] tally = run.readTally().get();
        Optional<List<Wave>> waves =
                tally[OVERFLOWED] == 0 ? Wave.of(run, tally[LONG_SPANS], tally[LONG_TILES]) : Optional.empty();
        if (waves.isEmpty()) {
            return false;
        }
        if (!dealsAtOnce && tally[MEDIUM_SPANS] + tally[FILLS] > 0) {
            dealBuckets(buckets, run.firstArea, count, tiles);
        }
        waves.get().forEach(wave -> scatterAgain(buckets, wave));
        return true;
    }

    /** Each level moves the buckets that are still long to the other area. Its counts are exact. */
    private void scatterAgain(Batch buckets, Wave wave) {
        Batch unfinished = buckets;
        long count = wave.spans();
        long tiles = wave.tiles();
        for (int level = 2; count > 0; level++) {
            Area target = level % 2 == 0 ? wave.away() : wave.home();
            unfinished = scatter(unfinished, target, Spans.LISTED_LONG, count, tiles, lists.laterScatter(level, wave));
            // Before the deal, so that what follows is queued while that runs.
            var reading = run.readTally();
            dealBuckets(unfinished, wave.home(), count, tiles);
            int[] tally = reading.get();
            count = tally[LONG_SPANS];
            tiles = tally[LONG_TILES];
        }
    }

    private Batch scatter(Batch batch, Area target, Spans spans, long count, long tiles, byte[] pass) {
        if (spans != Spans.EVEN_ROWS) {
            run.fillTally(0);
        }
        launchByDigit("plan", count, batch, pass);
        launchByDigit("count", Math.min(tiles, run.kernels.groupsThatFill(tuning.planThreads())), batch, pass);
        launchByDigit("allot", count, batch, pass);
        run.launch(Family.SPLITTING, "scatter", tiles, tuning.scatterThreads(), batch, Optional.of(target), pass);
        launchByDigit("route", count, batch, pass);
        return batch.in(target);
    }

    /** Sorts the medium buckets, and writes the fills, of so many scattered spans and tiles. */
    private void dealBuckets(Batch buckets, Area target, long spans, long tiles) {
        long items = tiles * tuning.scatterTile();
        deal(buckets, target, Spans.LISTED_MEDIUM, lists.division.mostBuckets(spans, items), Math.min(items, keys()));
    }

    private long keys() {
        return Math.min(run.spec.rows().keys(), rows.rows() * rows.longest());
    }

    /** Deals into an area that is not the output, and sorts the leaves. */
    private void deal(Batch batch, Area target, Spans spans, long mostSpans, long items) {
        long tiles = spans == Spans.EVEN_ROWS
                ? mostSpans * Math.ceilDiv(rows.longest(), tuning.dealTile())
                : items / tuning.dealTile() + mostSpans;
        int threads = spans == Spans.EVEN_ROWS ? tuning.collectThreadsFor(rows.longest()) : tuning.collectThreads();
        int leafItems = threads * tuning.collectRun();
        long leaves = Math.min((long) (items / LEAF_FILL / leafItems) + mostSpans, lists.mostLeaves);
        byte[] pass = lists.deal(spans, leafItems, (int) leaves);
        Batch dealt = batch.in(target);

        launchByDigit("plan", mostSpans, batch, pass);
        run.launch(Family.SPLITTING, "deal", tiles, tuning.dealThreads(), batch, dealt.packed(), pass);
        launchByDigit("pack_leaves", mostSpans, batch, pass);
        run.launch(Family.COLLECTING, "collect" + threads, leaves, threads, dealt, OUTPUT, pass);
        launchByDigit("finish", Math.min(leaves, run.kernels.groupsThatFill(tuning.planThreads()) * 4), dealt, pass);
    }

    private void launchByDigit(String kernel, long groups, Batch batch, byte[] pass) {
        run.launch(Family.SPLITTING, kernel, groups, tuning.planThreads(), batch, OUTPUT, pass);
    }
}

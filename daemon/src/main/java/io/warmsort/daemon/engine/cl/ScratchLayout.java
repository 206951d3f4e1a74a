package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.plan.ItemFormat;
import io.warmsort.daemon.plan.SortPlan;
import java.util.OptionalLong;

/** The byte offsets of what a job keeps in its scratch buffer. A part that the job does not need is empty. */
final class ScratchLayout {
    /** Packed items move between two areas. */
    final long firstArea;

    /** Empty where an output stands in for it. */
    final OptionalLong secondArea;

    // Of ragged rows.
    final long starts;
    final long outputStarts;
    final long rowList;

    // Rows that are not the last axis are sorted in a transposed copy.
    final long transposedKeys;
    final long transposedSortedKeys;
    final long transposedIndices;

    /** By which values are fetched, if the caller wants no indices. */
    final long spareIndices;

    final long splitters;
    final long mergeSplits;
    final RadixWay radixWay;
    final RadixLists radixLists;
    final long bytes;

    ScratchLayout(SortPlan plan, Kernels kernels) {
        SortSpec spec = plan.spec();
        Rows rows = spec.rows();
        var space = new Space();

        boolean radix = plan.algorithm() == Algorithm.RADIX;
        radixWay = RadixWay.of(spec, kernels);
        boolean counted = radix && radixWay == RadixWay.COUNTED;
        space.take(counted ? CountingSort.scratchBytes(spec) : 0, 1);
        boolean merged = radix && radixWay == RadixWay.SAMPLE_MERGED;
        splitters = space.take(merged ? SampleMerge.mostParts(rows, kernels.tuning) : 0, SampleMerge.SPLITTER_BYTES);
        radixLists = new RadixLists(space, kernels, spec, radix && radixWay == RadixWay.SPLIT ? rows : Rows.one(0));

        boolean network = plan.algorithm() == Algorithm.BITONIC || plan.algorithm() == Algorithm.ODD_EVEN;
        long survivors = Selection.mostSurvivors(spec, kernels);
        boolean cutShort = survivors > 0 && rows instanceof Rows.Even;
        boolean inLeaves = !network && rows.longest() <= kernels.tuning.largestLeaf();
        long sorted = counted || cutShort || inLeaves ? 0 : rows.keys();
        long first = network ? 0 : sorted + radixLists.estimate.extraItems();
        long second = radix ? 0 : sorted;
        int itemBytes = kernels.format.packedBytes();
        space.take(radixLists.division.headroom, itemBytes);
        firstArea = space.take(Math.max(survivors, first), itemBytes);
        secondArea = (radix ? Division.outputsHoldItems(spec) : spec.allowsInPlace())
                ? OptionalLong.empty()
                : OptionalLong.of(space.take(Math.max(survivors, second), itemBytes));

        long offsets = rows instanceof Rows.Ragged ? rows.rows() + 1 : 0;
        starts = space.take(offsets, Integer.BYTES);
        outputStarts = spec.limited() ? space.take(offsets, Integer.BYTES) : starts;
        rowList = space.take(offsets, Integer.BYTES);

        long outputs = spec.outputRows().keys();
        boolean strided = rows.inner() > 1;
        int keyBytes = spec.type().bytes();
        transposedKeys = space.take(strided ? rows.keys() : 0, keyBytes);
        transposedSortedKeys = spec.allowsInPlace()
                ? transposedKeys
                : space.take(strided && spec.writesKeys() ? outputs : 0, keyBytes);
        transposedIndices = space.take(strided ? outputs : 0, indexBytes(spec));
        spareIndices = space.take(spec.indexBytes() == 0 ? outputs : 0, indexBytes(spec));

        mergeSplits = space.take(
                plan.algorithm() == Algorithm.MERGE ? MergeSort.mostTiles(sorted, kernels) : 0, Integer.BYTES);
        bytes = space.used();
    }

    static boolean fetchesValues(SortSpec spec) {
        return spec.valueBytes() > 0 && !ItemFormat.carriesValues(spec);
    }

    /** The width of the indices that the kernels write, for the caller or for fetching values. */
    static int indexBytes(SortSpec spec) {
        return spec.indexBytes() == 0 && fetchesValues(spec) ? Integer.BYTES : spec.indexBytes();
    }
}

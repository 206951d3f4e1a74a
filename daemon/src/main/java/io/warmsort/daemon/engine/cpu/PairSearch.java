package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.job.MatchFilter;
import io.warmsort.daemon.job.MatchSpec;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.stream.IntStream;

/** Searches and filters the queries of one pair, a block at a time. */
final class PairSearch {
    /** A query's neighbours, and whether the filter keeps it. */
    record Verdict(NearestTwo nearest, boolean kept) {}

    /** The components compared in a block. */
    private static final long BLOCK_WORK = 1 << 27;

    private static final int MOST_BLOCK_QUERIES = 4096;
    private static final int NOT_SEARCHED = 0x80808080;

    private final MatchSpec spec;
    private final HostDescriptors queries;
    private final HostDescriptors train;
    /** For each train row, the query that a cross-check allows it. Threads that race to fill one in agree. */
    private final MemorySegment partners;

    PairSearch(MatchSpec spec, HostDescriptors queries, HostDescriptors train, MemorySegment scratch) {
        this.spec = spec;
        this.queries = queries;
        this.train = train;
        partners = scratch.asSlice(0, scratchBytes(spec, train.rows())).fill((byte) NOT_SEARCHED);
    }

    static long scratchBytes(MatchSpec spec, long trainRows) {
        return spec.crossCheck() ? Integer.BYTES * trainRows : 0;
    }

    /** The verdicts on at least one query, from {@code first} on. */
    List<Verdict> judgeBlock(int first) {
        long queryWork = (1L + train.rows() + (spec.crossCheck() ? queries.rows() : 0)) * spec.width();
        int block = Math.clamp(BLOCK_WORK / queryWork, Runtime.getRuntime().availableProcessors(), MOST_BLOCK_QUERIES);
        return IntStream.range(first, Math.min(first + block, queries.rows()))
                .parallel()
                .mapToObj(this::judge)
                .toList();
    }

    private Verdict judge(int query) {
        var nearest = NearestTwo.search(spec.metric(), queries, query, train);
        MatchFilter filter = spec.filter().orElse(null);
        boolean kept = filter != null
                && nearest.passes(filter)
                && (!filter.crossCheck() || partner(filter, nearest.best()) == query);
        return new Verdict(nearest, kept);
    }

    private int partner(MatchFilter filter, int row) {
        int partner = partners.getAtIndex(ValueLayout.JAVA_INT, row);
        if (partner == NOT_SEARCHED) {
            var back = NearestTwo.search(spec.metric(), train, row, queries);
            partner = filter instanceof MatchFilter.Colmap && !back.passes(filter) ? MatchSpec.MISSING : back.best();
            partners.setAtIndex(ValueLayout.JAVA_INT, row, partner);
        }
        return partner;
    }
}

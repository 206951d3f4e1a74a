package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.engine.MatchEngine;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.MatchFilter;
import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.SetPair;
import io.warmsort.daemon.memory.HostStorage;
import io.warmsort.daemon.memory.Storage;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Matches by plain loops, one query at a time on each core. */
public final class CpuMatchEngine extends CpuEngine implements MatchEngine {
    /** The components compared between two looks at the cancellation. */
    private static final long BLOCK_WORK = 1 << 27;

    private static final int MOST_BLOCK_QUERIES = 4096;

    /** A query's neighbours, and whether the filter keeps it. */
    private record Verdict(NearestTwo nearest, boolean kept) {}

    @Override
    public long scratchBytes(MatchSpec spec, List<SetPair> pairs) {
        return 0;
    }

    @Override
    public Outcome match(
            MatchSpec spec,
            List<SetPair> pairs,
            Storage queries,
            Storage train,
            Storage scratch,
            Output output,
            Cancellation cancellation) {
        long start = System.nanoTime();
        var counts = new ArrayList<Integer>();
        long queriesDone = 0;
        long matches = 0;
        for (SetPair pair : pairs) {
            var from = new HostDescriptors(spec, pair.query(), HostStorage.segment(queries));
            var to = new HostDescriptors(spec, pair.train(), HostStorage.segment(train));
            from.check();
            to.check();
            long matchesBefore = matches;
            for (int query = 0; query < from.rows(); ) {
                cancellation.check();
                for (Verdict verdict : judgeBlock(spec, from, query, to)) {
                    if (output.neighbors().isPresent()) {
                        write(output.neighbors().get(), queriesDone + query, verdict.nearest());
                    }
                    if (verdict.kept()) {
                        write(
                                output.matches(),
                                matches++,
                                query,
                                verdict.nearest().best());
                    }
                    query++;
                }
            }
            queriesDone += from.rows();
            counts.add((int) (matches - matchesBefore));
        }
        return new Outcome(spec.filter().isPresent() ? counts : List.of(), Duration.ofNanos(System.nanoTime() - start));
    }

    private static List<Verdict> judgeBlock(MatchSpec spec, HostDescriptors from, int first, HostDescriptors to) {
        long queryWork = (1L + to.rows() + (spec.crossCheck() ? from.rows() : 0)) * spec.width();
        int cores = Runtime.getRuntime().availableProcessors();
        int block = Math.clamp(BLOCK_WORK / queryWork, cores, MOST_BLOCK_QUERIES);
        return IntStream.range(first, Math.min(first + block, from.rows()))
                .parallel()
                .mapToObj(query -> judge(spec, from, query, to))
                .toList();
    }

    private static Verdict judge(MatchSpec spec, HostDescriptors from, int query, HostDescriptors to) {
        var nearest = NearestTwo.search(spec.metric(), from, query, to);
        MatchFilter filter = spec.filter().orElse(null);
        boolean kept = filter != null
                && nearest.passes(filter)
                && (!filter.crossCheck()
                        || NearestTwo.search(spec.metric(), to, nearest.best(), from)
                                .confirms(filter, query));
        return new Verdict(nearest, kept);
    }

    private static void write(Neighbors neighbors, long query, NearestTwo nearest) {
        write(neighbors.indices(), query, nearest.best(), nearest.second());
        write(
                neighbors.distances(),
                query,
                Float.floatToRawIntBits(nearest.bestDistance()),
                Float.floatToRawIntBits(nearest.secondDistance()));
    }

    private static void write(MemorySegment results, long row, int left, int right) {
        results.setAtIndex(ValueLayout.JAVA_INT_UNALIGNED, 2 * row, left);
        results.setAtIndex(ValueLayout.JAVA_INT_UNALIGNED, 2 * row + 1, right);
    }
}

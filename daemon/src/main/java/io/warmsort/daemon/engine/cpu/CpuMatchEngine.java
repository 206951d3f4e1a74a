package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.engine.MatchEngine;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.SetPair;
import io.warmsort.daemon.memory.HostStorage;
import io.warmsort.daemon.memory.Storage;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Matches by plain loops, one query at a time on each core. */
public final class CpuMatchEngine extends CpuEngine implements MatchEngine {
    @Override
    public long scratchBytes(MatchSpec spec, List<SetPair> pairs) {
        long mostTrainRows =
                pairs.stream().mapToLong(pair -> pair.train().rows()).max().orElse(0);
        return PairSearch.scratchBytes(spec, mostTrainRows);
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
            var search = new PairSearch(spec, from, to, HostStorage.segment(scratch));
            long matchesBefore = matches;
            for (int query = 0; query < from.rows(); ) {
                cancellation.check();
                for (PairSearch.Verdict verdict : search.judgeBlock(query)) {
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

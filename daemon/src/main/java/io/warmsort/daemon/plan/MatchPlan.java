package io.warmsort.daemon.plan;

import io.warmsort.daemon.job.DescriptorSet;
import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.SetPair;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Where everything of a batch of pairs lies in its scratch memory, and how its searches are cut up. */
public final class MatchPlan {
    /** A set in the scan's form; a direct scan keeps only its norms. {@code rejected} is a word of the tallies. */
    public record Prepared(DescriptorSet set, boolean inQueryStorage, long rows, long norms, long rejected) {
        public int count() {
            return (int) set.rows();
        }
    }

    /** One direction of a pair. {@code overflowCount} is a word of the tallies. */
    public record Search(
            Prepared query, Prepared train, long indices, long distances, long overflowCount, long overflowList) {}

    /** The queries that one invocation of the filter judges. */
    public static final int FILTER_OWN_QUERIES = 8;

    /** Where the tallies hold the extremes of f16 rows. */
    public static final long EXTREMES = 0;

    static final int EXTREMES_BYTES = 16;

    private static final int PAIR_BYTES = 8;
    private static final int ALIGNMENT = 256;

    private final MatchTuning tuning;
    private final ScanPlan scan;
    private final Map<DescriptorSet, Prepared> sets = new LinkedHashMap<>();
    private final List<Search> forward;
    private final List<Search> reverse;
    private final long blockCounts;
    private final int filterBlocks;
    private final long matches;
    private final long entries;
    private final Waves waves;
    private long nextTally = EXTREMES + EXTREMES_BYTES;
    private long end;

    /** Plans for one of the spec's {@linkplain RowForm#candidates forms}. */
    public MatchPlan(MatchDevice device, MatchTuning tuning, MatchSpec spec, RowForm form, List<SetPair> pairs) {
        this.tuning = tuning;
        var reversed = spec.crossCheck() ? pairs.stream().map(SetPair::reversed).toList() : List.<SetPair>of();
        var directed = Stream.concat(pairs.stream(), reversed.stream()).toList();
        scan = Waves.chooseScan(ScanPlan.candidates(device, tuning, spec, form, pairs), tuning, directed);

        long blocks = pairs.stream()
                .mapToLong(pair -> filterBlocks(pair.query().rows()))
                .sum();
        filterBlocks = spec.filter().isPresent() ? Math.toIntExact(blocks) : 0;
        blockCounts = take((long) Integer.BYTES * filterBlocks);
        for (SetPair pair : pairs) {
            sets.computeIfAbsent(pair.query(), set -> prepare(set, true));
            sets.computeIfAbsent(pair.train(), set -> prepare(set, false));
        }
        forward = searches(pairs);
        reverse = searches(reversed);
        matches = take(spec.filter().isPresent() ? PAIR_BYTES * SetPair.totalQueries(pairs) : 0);
        waves = new Waves(scan, tuning, spec, searches());
        entries = take(waves.entryBytes());
    }

    /** The tallies lie apart from the scratch: the extremes, and a word for each set and each search. */
    public static int tallyBytes(int pairs) {
        return EXTREMES_BYTES + 4 * Integer.BYTES * pairs;
    }

    public MatchTuning tuning() {
        return tuning;
    }

    public ScanPlan scan() {
        return scan;
    }

    /** In the order in which the pairs first name them. */
    public List<Prepared> sets() {
        return List.copyOf(sets.values());
    }

    /** One for each pair. Their indices lie end to end, and so do their distances. */
    public List<Search> forward() {
        return forward;
    }

    /** One for each pair with a cross-check, and otherwise none. */
    public List<Search> reverse() {
        return reverse;
    }

    public List<Search> searches() {
        return Stream.concat(forward.stream(), reverse.stream()).toList();
    }

    public List<List<Waves.Block>> waves() {
        return waves.all();
    }

    public long entries() {
        return entries;
    }

    public int filterBlocks(long queries) {
        return (int) Math.ceilDiv(queries, tuning.threads() * FILTER_OWN_QUERIES);
    }

    /** How many matches each of the filter's blocks holds. */
    public long blockCounts() {
        return blockCounts;
    }

    /** Of all pairs. */
    public int filterBlocks() {
        return filterBlocks;
    }

    public long matches() {
        return matches;
    }

    public long scratchBytes() {
        return end;
    }

    private Prepared prepare(DescriptorSet set, boolean inQueryStorage) {
        long padded = scan.paddedRows(set.rows());
        long rowBytes = scan.shape().direct() ? 0 : scan.depthBytes();
        return new Prepared(set, inQueryStorage, take(padded * rowBytes), take(padded * Integer.BYTES), takeTally());
    }

    private List<Search> searches(List<SetPair> pairs) {
        long queries = SetPair.totalQueries(pairs);
        long indices = take(PAIR_BYTES * queries);
        long distances = take(PAIR_BYTES * queries);
        long overflowLists = take(scan.form() == RowForm.HALVES ? Integer.BYTES * queries : 0);
        var searches = new ArrayList<Search>();
        long earlier = 0;
        for (SetPair pair : pairs) {
            searches.add(new Search(
                    prepared(pair.query()),
                    prepared(pair.train()),
                    indices + PAIR_BYTES * earlier,
                    distances + PAIR_BYTES * earlier,
                    takeTally(),
                    overflowLists + Integer.BYTES * earlier));
            earlier += pair.query().rows();
        }
        return List.copyOf(searches);
    }

    private Prepared prepared(DescriptorSet set) {
        return Objects.requireNonNull(sets.get(set));
    }

    private long take(long bytes) {
        long start = end;
        end += Math.ceilDiv(bytes, ALIGNMENT) * ALIGNMENT;
        return start;
    }

    private long takeTally() {
        nextTally += Integer.BYTES;
        return nextTally - Integer.BYTES;
    }
}

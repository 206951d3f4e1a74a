package io.warmsort.daemon.plan;

import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.SetPair;
import io.warmsort.daemon.plan.MatchPlan.Search;
import java.util.ArrayList;
import java.util.List;

/** Cuts searches into blocks of queries, and packs those into waves whose entries fit in memory together. */
public final class Waves {
    /** The rows that one work-group of the re-ranking can list. */
    public static final int LIST_CAPACITY = 1024;

    /** How much slower a byte is when it is read for one pair of rows alone than in a tiled product. */
    public static final int UNTILED_COST = 32;

    /** The work-groups along one axis that every device allows. */
    public static final int MOST_GROUPS = 65_535;

    /** A shorter segment costs more in entries than it gains in work-groups. */
    private static final int WORTHWHILE_SEGMENT_ROWS = 2048;

    /**
     * Some queries of a search, against all its train rows.
     *
     * @param team the invocations that share a query's entries
     * @param entries where those lie in the wave's memory
     */
    public record Block(
            Search search, int firstQuery, int queries, int segmentRows, int segments, int team, long entries) {}

    private final ScanPlan scan;
    private final MatchTuning tuning;
    private final MatchSpec spec;
    private final List<List<Block>> waves = new ArrayList<>();
    private final int wantedSegments;
    private final int wantedTeam;
    private long usedBytes;
    private long entryBytes;

    Waves(ScanPlan scan, MatchTuning tuning, MatchSpec spec, List<Search> searches) {
        this.scan = scan;
        this.tuning = tuning;
        this.spec = spec;
        long queryGroups = searches.stream()
                .mapToLong(search -> Math.ceilDiv(search.query().count(), scan.groupQueries()))
                .sum();
        wantedSegments = (int) Math.max(1, tuning.wantedGroups() / Math.max(1, queryGroups));
        wantedTeam = (int)
                ((long) tuning.wantedGroups() * tuning.threads() / Math.max(1, queryGroups * scan.groupQueries()));
        searches.forEach(this::add);
    }

    /** The largest kernel that fills the device, and whose work-groups are not mostly padding. */
    static ScanPlan chooseScan(List<ScanPlan> candidates, MatchTuning tuning, List<SetPair> searches) {
        for (ScanPlan scan : candidates) {
            long groups = 0;
            double padded = 0;
            double real = 0;
            for (SetPair search : searches) {
                long queries = search.query().rows();
                long rows = search.train().rows();
                groups += Math.ceilDiv(queries, scan.groupQueries()) * Math.ceilDiv(rows, WORTHWHILE_SEGMENT_ROWS);
                padded += (double) scan.paddedRows(queries) * rows;
                real += (double) queries * rows;
            }
            if (groups >= tuning.wantedGroups() && padded <= 1.3 * real) {
                return scan;
            }
        }
        return candidates.getLast();
    }

    List<List<Block>> all() {
        return waves;
    }

    long entryBytes() {
        return entryBytes;
    }

    private void add(Search search) {
        int segmentRows = segmentRows(search.train().count());
        int segments = Math.ceilDiv(search.train().count(), segmentRows);
        long queryBytes = 2L * Integer.BYTES * scan.slots() * segments;
        int team = team(segments, segmentRows);
        int blockQueries = blockQueries(queryBytes, segmentRows, team);
        for (int first = 0; first < search.query().count(); first += blockQueries) {
            int queries = Math.min(blockQueries, search.query().count() - first);
            long bytes = queryBytes * Math.ceilDiv(queries, scan.groupQueries()) * scan.groupQueries();
            if (waves.isEmpty() || usedBytes + bytes > tuning.waveBytes()) {
                waves.add(new ArrayList<>());
                usedBytes = 0;
            }
            waves.getLast().add(new Block(search, first, queries, segmentRows, segments, team, usedBytes));
            usedBytes += bytes;
            entryBytes = Math.max(entryBytes, usedBytes);
        }
    }

    private int segmentRows(int trainRows) {
        int segments = Math.max(wantedSegments, Math.ceilDiv(trainRows, scan.mostSegmentRows(trainRows)));
        int stageRows = scan.shape().stageRows();
        int stages = Math.ceilDiv(Math.ceilDiv(trainRows, segments), stageRows);
        // Its queries cost a work-group a stage too, so it gets two where the tile numbers allow.
        return Math.min(Math.max(2, stages) * stageRows, scan.mostSegmentRows(trainRows));
    }

    private int team(int segments, int segmentRows) {
        int loads = segments * (scan.slots() / 4);
        // The longer the slots that a re-ranking may have to list, the fewer queries can share its list.
        int smallest = Math.max(2, scan.form() == RowForm.HALVES ? segmentRows / scan.slots() / 16 : 0);
        int team = Math.max(loads / tuning.entryLoads(), Math.min(wantedTeam, loads));
        return Integer.highestOneBit(Math.clamp(team, smallest, tuning.threads()));
    }

    private int blockQueries(long queryBytes, int segmentRows, int team) {
        long gatherGroups = MOST_GROUPS;
        if (scan.form() == RowForm.HALVES) {
            gatherGroups = Math.min(gatherGroups, tuning.submissionWork() / rerankGroupWork(spec));
        }
        long most = gatherGroups * (tuning.threads() / team);
        most = Math.min(most, tuning.waveBytes() / Math.max(1, queryBytes));
        most = Math.min(most, tuning.submissionWork() / ((long) segmentRows * scan.depthBytes()));
        return Math.clamp(most / scan.groupQueries(), 1, MOST_GROUPS) * scan.groupQueries();
    }

    /** With a full list. */
    public static long rerankGroupWork(MatchSpec spec) {
        return (long) LIST_CAPACITY * spec.rowBytes() * UNTILED_COST;
    }
}

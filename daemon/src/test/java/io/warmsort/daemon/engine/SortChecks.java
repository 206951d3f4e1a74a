package io.warmsort.daemon.engine;

import io.warmsort.daemon.job.Algorithm;
import io.warmsort.daemon.job.DType;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.SortTask;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.Map;

/** Inputs of every kind, and shorthands for sorting one row of keys alone. */
public final class SortChecks {
    private SortChecks() {}

    /** Every distribution, and a column like real measurements: clustered, with gaps. */
    public static Map<String, KeySource> sources() {
        var sources = new LinkedHashMap<String, KeySource>();
        for (Distribution distribution : Distribution.values()) {
            sources.put(distribution.toString(), distribution);
        }
        sources.put(
                "column", KeySource.resampling(new double[] {-122.4, -74, -73.9, -73.9, 0, 0.02, 144.8, Double.NaN}));
        return sources;
    }

    public static DType dtype(KeyType type) {
        return DType.valueOf(type.name());
    }

    public static MemorySegment keys(KeyType type, KeySource source, int count) {
        var keys = MemorySegment.ofArray(new byte[count * type.bytes()]);
        source.fill(type, keys, count);
        return keys;
    }

    /** Tries every source, in alternating directions. */
    public static void assertSortsAll(SortEngine engine, Algorithm algorithm, KeyType type, int count) {
        int turn = count;
        for (var source : sources().entrySet()) {
            assertSorts(
                    engine, algorithm, type, turn++ % 2 == 0, keys(type, source.getValue(), count), source.getKey());
        }
    }

    public static void assertSorts(
            SortEngine engine, Algorithm algorithm, KeyType type, boolean descending, MemorySegment keys, String name) {
        SortTask task = SortTask.of(type, Layout.flat(type.count(keys))).descending(descending);
        Sorter.of(engine, algorithm).verify(task, task.inputIn(keys), name);
    }
}

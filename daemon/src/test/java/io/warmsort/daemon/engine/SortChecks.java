package io.warmsort.daemon.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.SortOracle;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.Map;

/** Sorts on an engine and compares with the oracle. */
public final class SortChecks {
    /** Above this, the oracle's own sort is too slow, and its linear checks take over. */
    private static final int MOST_COMPARED = 40_000;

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
    public static void assertSortsAll(SortEngine engine, KeyType type, int count) {
        int turn = count;
        for (var source : sources().entrySet()) {
            assertSorts(engine, type, turn++ % 2 == 0, keys(type, source.getValue(), count), source.getKey());
        }
    }

    public static void assertSorts(
            SortEngine engine, KeyType type, boolean descending, MemorySegment keys, String name) {
        long count = type.count(keys);
        String job = "%d %s keys, %s, descending: %s".formatted(count, type, name, descending);
        var result = MemorySegment.ofArray(new byte[(int) keys.byteSize()]);
        try (var input = engine.allocate(keys.byteSize());
                var output = engine.allocate(keys.byteSize());
                var scratch = engine.allocate(engine.scratchBytes(dtype(type), count))) {
            input.write(0, keys);
            // Pooled memory is never clean.
            output.write(0, result.fill((byte) 0x5a));
            scratch.write(
                    0, MemorySegment.ofArray(new byte[(int) scratch.bytes()]).fill((byte) 0xa5));
            engine.sort(dtype(type), descending, count, input, output, scratch, Cancellation.NEVER);
            input.read(0, result);
            assertThat(result.mismatch(keys))
                    .as("first changed input byte of %s", job)
                    .isEqualTo(-1);
            output.read(0, result);
        }
        if (count <= MOST_COMPARED) {
            assertThat(result.mismatch(SortOracle.sorted(type, descending, keys)))
                    .as("first wrong byte of %s", job)
                    .isEqualTo(-1);
        } else {
            assertThat(SortOracle.fault(type, descending, SortOracle.multisetHash(type, keys), result))
                    .as(job)
                    .isEmpty();
        }
    }
}

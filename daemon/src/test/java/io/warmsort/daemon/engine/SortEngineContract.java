package io.warmsort.daemon.engine;

import static io.warmsort.daemon.engine.SortChecks.assertSorts;
import static io.warmsort.daemon.engine.SortChecks.assertSortsAll;
import static io.warmsort.daemon.engine.SortChecks.keys;
import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.SortOracle;
import java.lang.foreign.MemorySegment;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every engine that sorts must do. */
public abstract class SortEngineContract {
    protected abstract SortEngine engine();

    @ParameterizedTest
    @EnumSource
    void sortsEveryDistribution(KeyType type) {
        // Odd and even lengths, so that each distribution meets both directions.
        for (int count : new int[] {0, 1, 2, 9, 37_985, 100_000}) {
            assertSortsAll(engine(), type, count);
        }
    }

    @ParameterizedTest
    @EnumSource
    void keepsExtremeBitPatterns(KeyType type) {
        long sign = 1L << (type.bytes() * Byte.SIZE - 1);
        long infinity = switch (type.bytes()) {
            case 2 -> 0x7c00;
            case 4 -> 0x7f80_0000;
            default -> 0x7ff0_0000_0000_0000L;
        };
        long[] landmarks = {0, sign, infinity, sign | infinity};
        KeySource extremes = (_, _, _, random) -> landmarks[random.nextInt(landmarks.length)] + random.nextInt(-2, 3);
        for (int count : new int[] {200, 30_000}) {
            assertSorts(engine(), type, false, keys(type, extremes, count), "extremes");
            assertSorts(engine(), type, true, keys(type, extremes, count), "extremes");
        }
    }

    @Property(tries = 150, seed = "1")
    void sortsClustersOfAnyWidth(
            @ForAll KeyType type,
            @ForAll boolean descending,
            @ForAll @IntRange(max = 30_000) int count,
            @ForAll @Size(min = 1, max = 12) List<Long> centres,
            @ForAll @IntRange(max = 63) int narrowest) {
        KeySource clusters = (_, _, _, random) ->
                centres.get(random.nextInt(centres.size())) + (random.nextLong() >> random.nextInt(narrowest, 64));
        assertSorts(engine(), type, descending, keys(type, clusters, count), "clusters");
    }

    @Test
    void sortsInPlaceAndLeavesTheRestOfTheStorage() {
        int count = 500_000;
        var keys = keys(KeyType.F32, Distribution.AND_2, count + 1);
        var result = MemorySegment.ofArray(new float[count + 1]);
        try (var storage = engine().allocate(keys.byteSize());
                var scratch = engine().allocate(engine().scratchBytes(DType.F32, count))) {
            storage.write(0, keys);
            engine().sort(DType.F32, false, count, storage, storage, scratch, Cancellation.NEVER);
            storage.read(0, result);
        }
        long hash = SortOracle.multisetHash(KeyType.F32, keys.asSlice(0, 4L * count));
        assertThat(SortOracle.fault(KeyType.F32, false, hash, result.asSlice(0, 4L * count)))
                .isEmpty();
        assertThat(KeyType.F32.get(result, count)).isEqualTo(KeyType.F32.get(keys, count));
    }

    @Test
    void movesBytesAtAnyOffset() {
        var bytes = keys(KeyType.U8, Distribution.UNIFORM, 2_500_001);
        var result = MemorySegment.ofArray(new byte[2_500_001]);
        try (var first = engine().allocate(3_000_000);
                var second = engine().allocate(3_000_000)) {
            first.write(7, bytes);
            first.copyTo(7, second, 1001, bytes.byteSize());
            second.read(1001, result);
        }
        assertThat(result.mismatch(bytes)).isEqualTo(-1);
    }
}

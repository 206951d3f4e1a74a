package io.warmsort.daemon.engine.cl;

import static io.warmsort.daemon.engine.SortChecks.assertSorts;
import static io.warmsort.daemon.engine.SortChecks.assertSortsAll;
import static io.warmsort.daemon.engine.SortChecks.keys;

import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.plan.RadixTuning;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeyType;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The lengths at which the radix sort changes its way of working. */
class RadixLengthsTest {
    private static RadixTuning tuning(KeyType type) {
        return RadixVariant.candidates(TestDevice.device(), type.bytes())
                .getFirst()
                .tuning();
    }

    private static void assertSortsAroundBoundaries(SortEngine engine, KeyType type, RadixTuning tuning) {
        int batch = tuning.countThreads() * tuning.countItems();
        IntStream.concat(
                        tuning.leafThreads().stream().mapToInt(threads -> threads * RadixTuning.RUN),
                        IntStream.of(tuning.tileItems(), 2 * tuning.tileItems(), batch, 2 * batch))
                .flatMap(boundary -> IntStream.rangeClosed(boundary - 1, boundary + 1))
                .distinct()
                .forEach(count -> assertSortsAll(engine, type, count));
    }

    private static int longestSingleLevel(RadixTuning tuning) {
        return 384 * tuning.leafTarget();
    }

    @ParameterizedTest
    @EnumSource
    void aroundEveryLeafAndTile(KeyType type) {
        assertSortsAroundBoundaries(TestDevice.engine(), type, tuning(type));
    }

    @ParameterizedTest
    @EnumSource
    void whereCountingStartsToLookAhead(KeyType type) {
        int count = longestSingleLevel(tuning(type));
        assertSorts(TestDevice.engine(), type, false, keys(type, Distribution.NORMAL, count), "normal");
        assertSortsAll(TestDevice.engine(), type, count + 1);
    }

    @ParameterizedTest
    @EnumSource(names = {"UNIFORM", "MOSTLY_ZEROS", "AND_3"})
    void beyondWhatOneCountCanSplit(Distribution distribution) {
        int count = 3
                * (RadixTuning.portable(4).leafTarget()
                        << RadixTuning.portable(4).counterBits());
        assertSorts(TestDevice.engine(), KeyType.I32, false, keys(KeyType.I32, distribution, count), "long");
    }

    /** So that hosts without such a GPU test its sizes too. */
    @Test
    void withTheLargeTuningOnPortablePrimitives() {
        var variant = new RadixVariant(8, RadixTuning.large(8), false);
        try (var engine = OpenClEngine.open(TestDevice.device(), List.of(List.of(variant)))) {
            assertSortsAroundBoundaries(engine, KeyType.F64, variant.tuning());
            assertSortsAll(engine, KeyType.F64, longestSingleLevel(variant.tuning()) + 1);
        }
    }
}

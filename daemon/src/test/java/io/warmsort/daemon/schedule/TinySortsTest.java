package io.warmsort.daemon.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.plan.Curve;
import io.warmsort.daemon.plan.Speeds;
import io.warmsort.daemon.plan.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TinySortsTest {
    private static Speeds speeds(long least, long most) {
        var free = new Curve(new TreeMap<>(Map.of(1L, 0L)));
        var sorts = new Curve(new TreeMap<>(Map.of(64L, least, 8192L, most)));
        return new Speeds(Map.of(Workload.KEYS, sorts), Map.of(), free, free);
    }

    /** The CPU takes 10 ns a key, and the detour is timed at 1,024. The GPU's own fixed time is part of it. */
    @ParameterizedTest
    @CsvSource({"10000, 0, 1024", "90000, 0, 1024", "10000, 20000, 3008", "10000, 90000, 4096", "100, -10000, 0"})
    void theCpuKeepsWhatItFinishesBeforeAGpu(long gpuNanos, long detour, int keys) {
        var gpu = new TinySorts.Rival(speeds(gpuNanos, gpuNanos), Duration.ofNanos(detour));
        assertThat(TinySorts.mostKeys(Workload.KEYS, speeds(640, 81_920), List.of(gpu)))
                .isEqualTo(keys);
    }
}

package io.warmsort.daemon.engine.cl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warmsort.daemon.engine.SortChecks;
import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.engine.SortEngineContract;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.plan.RadixTuning;
import io.warmsort.ffi.DriverException;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeyType;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OpenClEngineTest extends SortEngineContract {
    @Override
    protected SortEngine engine() {
        return TestDevice.engine();
    }

    @Test
    void aSortCancelledHalfWayLeavesItsInputAndTheEngineWhole() {
        int count = 2_000_000;
        var keys = SortChecks.keys(KeyType.U32, Distribution.UNIFORM, count);
        var after = SortChecks.keys(KeyType.U32, Distribution.ALL_EQUAL, count);
        var checks = new AtomicInteger();
        try (var input = engine().allocate(keys.byteSize());
                var output = engine().allocate(keys.byteSize());
                var scratch = engine().allocate(engine().scratchBytes(DType.U32, count))) {
            input.write(0, keys);
            assertThatThrownBy(() -> engine().sort(DType.U32, false, count, input, output, scratch, () -> {
                        if (checks.incrementAndGet() == 2) {
                            throw new CancellationException();
                        }
                    }))
                    .isInstanceOf(CancellationException.class);
            input.read(0, after);
        }
        assertThat(after.mismatch(keys)).isEqualTo(-1);
        SortChecks.assertSorts(engine(), KeyType.U32, false, keys, "after a cancellation");
    }

    @ParameterizedTest
    @EnumSource
    void theLongestSortFitsTheDevicesBuffers(DType type) {
        long largest = engine().facts().largestBufferBytes();
        long most = engine().mostKeys(type);
        assertThat(engine().scratchBytes(type, most)).isLessThanOrEqualTo(largest);
        assertThat(most).isGreaterThan(Math.min(RadixSort.MOST_KEYS, largest / type.bytes()) / 3);
    }

    @Test
    void aVariantThatTheDeviceCannotRunGivesWayToTheNext() {
        var portable = new RadixVariant(4, RadixTuning.portable(4), false);
        var impossible = new RadixVariant(4, new RadixTuning(256, 16, 256, 128, 13, List.of(256), 1024), false);
        assertThatThrownBy(() -> OpenClEngine.open(TestDevice.device(), List.of(List.of(impossible))))
                .isInstanceOf(DriverException.class)
                .hasMessageContaining("a batch could overflow a local counter");
        try (var engine = OpenClEngine.open(TestDevice.device(), List.of(List.of(impossible, portable)))) {
            SortChecks.assertSortsAll(engine, KeyType.F32, 500_001);
        }
    }
}

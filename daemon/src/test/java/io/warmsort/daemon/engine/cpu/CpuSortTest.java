package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.engine.SortChecks;
import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.engine.SortEngineContract;
import io.warmsort.daemon.job.Algorithm;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeyType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CpuSortTest extends SortEngineContract {
    @Override
    protected SortEngine engine() {
        return new CpuSort();
    }

    @Override
    protected Algorithm algorithm() {
        return Algorithm.ARRAYS_SORT;
    }

    @ParameterizedTest
    @ValueSource(ints = {CpuSort.RUN, CpuSort.RUN + 1, 2 * CpuSort.RUN + 7})
    void mergesRuns(int count) {
        SortChecks.assertSorts(
                engine(),
                algorithm(),
                KeyType.U8,
                false,
                SortChecks.keys(KeyType.U8, Distribution.UNIFORM, count),
                "runs");
        SortChecks.assertSorts(
                engine(),
                algorithm(),
                KeyType.F64,
                true,
                SortChecks.keys(KeyType.F64, Distribution.UNIFORM, count),
                "runs");
    }
}

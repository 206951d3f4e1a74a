package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.engine.SortEngineContract;

class CpuSortTest extends SortEngineContract {
    @Override
    protected SortEngine engine() {
        return new CpuSort();
    }
}

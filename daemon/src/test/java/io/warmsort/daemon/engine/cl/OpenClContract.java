package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.engine.SortEngineContract;

abstract class OpenClContract extends SortEngineContract {
    @Override
    protected final SortEngine engine() {
        return TestDevice.engine();
    }
}

package io.warmsort.daemon.engine.cpu;

import io.warmsort.daemon.engine.MatchConformance;
import io.warmsort.daemon.engine.MatchEngine;

class CpuMatchTest extends MatchConformance {
    @Override
    protected MatchEngine engine() {
        return new CpuMatchEngine();
    }
}

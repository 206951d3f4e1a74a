package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.job.Algorithm;

class OpenClMergeTest extends OpenClContract {
    @Override
    protected Algorithm algorithm() {
        return Algorithm.MERGE;
    }
}

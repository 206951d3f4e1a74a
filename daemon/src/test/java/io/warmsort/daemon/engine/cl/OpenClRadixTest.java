package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.job.Algorithm;

class OpenClRadixTest extends OpenClContract {
    @Override
    protected Algorithm algorithm() {
        return Algorithm.RADIX;
    }
}

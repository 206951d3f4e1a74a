package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.job.Algorithm;

class OpenClOddEvenTest extends OpenClContract {
    @Override
    protected Algorithm algorithm() {
        return Algorithm.ODD_EVEN;
    }
}

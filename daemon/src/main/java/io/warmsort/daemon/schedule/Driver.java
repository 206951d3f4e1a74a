package io.warmsort.daemon.schedule;

import io.warmsort.daemon.engine.Engine;
import io.warmsort.daemon.job.EngineKind;
import java.util.List;

/** A GPU API. */
public record Driver(EngineKind kind, Opener opener) {
    /** Starts the API and warms its devices. */
    public interface Opener {
        /** Gives the real GPUs or, if there is none and {@code software} allows it, the software devices. */
        List<? extends Engine> open(boolean software);
    }
}

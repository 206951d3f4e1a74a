package io.warmsort.daemon.rpc;

import com.google.common.math.Quantiles;
import io.grpc.StatusException;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.v1.Engine;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.WarmsortGrpc.WarmsortBlockingV2Stub;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;

/**
 * Times a tiny sort as a client sees it. On a GPU most of that is threads and cores waking, which no device's own speeds
 * show.
 */
final class Detours {
    private static final int ROUNDS = 31;

    private Detours() {}

    /** How much longer the call takes on each engine than on the CPU. */
    static Map<EngineKind, Duration> measure(WarmsortBlockingV2Stub stub, SortRequest tiny, Set<EngineKind> engines)
            throws StatusException {
        Map<EngineKind, Duration> detours = new EnumMap<>(EngineKind.class);
        for (EngineKind engine : engines) {
            long[] longer = new long[ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                longer[round] = nanos(stub, tiny, Reports.engine(engine)) - nanos(stub, tiny, Engine.ENGINE_CPU);
            }
            detours.put(engine, Duration.ofNanos((long) Quantiles.median().compute(longer)));
        }
        return detours;
    }

    private static long nanos(WarmsortBlockingV2Stub stub, SortRequest tiny, Engine engine) throws StatusException {
        SortRequest request = tiny.toBuilder().setEngine(engine).build();
        long start = System.nanoTime();
        stub.sort(request);
        return System.nanoTime() - start;
    }
}

package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.memory.Storage;
import io.warmsort.daemon.plan.RadixTuning;
import io.warmsort.ffi.DriverException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.DoubleUnaryOperator;

/** Runs every radix kernel on keys whose order is known beforehand, so that a bad build never serves a job. */
final class RadixTrial {
    /** A prime above every count: stepping by it visits each index once. */
    private static final long STEP = 2_147_483_647;

    private RadixTrial() {}

    static void run(SortEngine engine, RadixVariant variant) {
        RadixTuning tuning = variant.tuning();
        DType type = switch (variant.keyBytes()) {
            case 1 -> DType.U8;
            case 2 -> DType.U16;
            case 4 -> DType.U32;
            default -> DType.U64;
        };
        for (int threads : tuning.leafThreads()) {
            check(engine, type, threads * RadixTuning.RUN - 1, x -> x * x * x);
        }
        int count = 4 * Math.max(tuning.largestLeaf(), tuning.tileItems()) + 1;
        check(engine, type, count, x -> x);
        check(engine, type, count, x -> x < 0.5 ? 0 : x * x);
    }

    /** The curve rises within 0..1, and gives each key from its place in the result. */
    private static void check(SortEngine engine, DType type, int count, DoubleUnaryOperator curve) {
        int width = type.bytes();
        // Each key is written as a long, whose spare bytes the next key covers.
        var sorted = MemorySegment.ofArray(new byte[count * width + Long.BYTES]);
        var keys = MemorySegment.ofArray(new byte[count * width]);
        for (long i = 0; i < count; i++) {
            long key =
                    (long) (curve.applyAsDouble((double) i / count) * 0x1p63) << 1 >>> (Long.SIZE - Byte.SIZE * width);
            sorted.set(ValueLayout.JAVA_LONG_UNALIGNED, i * width, key);
            MemorySegment.copy(sorted, i * width, keys, i * STEP % count * width, width);
        }
        try (Storage storage = engine.allocate(keys.byteSize());
                Storage scratch = engine.allocate(engine.scratchBytes(type, count))) {
            storage.write(0, keys);
            engine.sort(type, false, count, storage, storage, scratch, Cancellation.NEVER);
            storage.read(0, keys);
        }
        if (keys.mismatch(sorted.asSlice(0, keys.byteSize())) >= 0) {
            throw new DriverException(
                    "the radix kernels gave a wrong result for %d %s keys".formatted(count, type), false);
        }
    }
}

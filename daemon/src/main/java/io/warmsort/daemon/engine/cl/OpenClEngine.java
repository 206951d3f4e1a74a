package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.memory.Storage;
import io.warmsort.daemon.plan.DeviceFacts;
import io.warmsort.ffi.DriverException;
import io.warmsort.ffi.opencl.ClBuffer;
import io.warmsort.ffi.opencl.ClContext;
import io.warmsort.ffi.opencl.ClDevice;
import io.warmsort.ffi.opencl.ClQueue;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One OpenCL device. */
final class OpenClEngine implements SortEngine {
    private static final Logger LOG = LoggerFactory.getLogger(OpenClEngine.class);
    private static final Duration GPU_TIME_LIMIT = Duration.ofSeconds(30);

    /** A software device is slow, and compiles a kernel at its first launch. */
    private static final Duration SOFTWARE_TIME_LIMIT = Duration.ofMinutes(10);

    private final Resources resources;
    private final DeviceFacts facts;
    private final ClContext context;
    private final ClQueue queue;
    private final Transfers transfers;
    private final Map<Integer, RadixSort> radixByKeyBytes = new ConcurrentHashMap<>();

    /** For each key width, takes the first of its variants that builds and sorts. */
    static OpenClEngine open(ClDevice device, List<List<RadixVariant>> widths) {
        return Resources.owning(resources -> {
            var engine = new OpenClEngine(resources, device);
            // Compiling takes seconds, so the widths share the wait.
            try (var compilers = Executors.newCachedThreadPool()) {
                widths.stream()
                        .map(variants -> CompletableFuture.runAsync(() -> engine.warmUp(variants), compilers))
                        .toList()
                        .forEach(CompletableFuture::join);
            } catch (CompletionException e) {
                throw e.getCause() instanceof RuntimeException cause ? cause : e;
            }
            return engine;
        });
    }

    private OpenClEngine(Resources resources, ClDevice device) {
        this.resources = resources;
        facts = new DeviceFacts(
                EngineKind.OPENCL,
                device.name(),
                device.driverVersion(),
                device.uuid(),
                device.isGpu(),
                device.memoryBytes(),
                device.largestBufferBytes());
        Duration timeLimit = facts.gpu() ? GPU_TIME_LIMIT : SOFTWARE_TIME_LIMIT;
        context = resources.add(new ClContext(device));
        queue = resources.add(new ClQueue(context, timeLimit));
        transfers = new Transfers(resources, context, resources.add(new ClQueue(context, timeLimit)));
    }

    private void warmUp(List<RadixVariant> variants) {
        RadixVariant variant = variants.getFirst();
        try {
            RadixSort radix = resources.add(RadixSort.build(context, queue, variant));
            radixByKeyBytes.put(variant.keyBytes(), radix);
            RadixTrial.run(this, variant);
        } catch (DriverException e) {
            if (variants.size() == 1) {
                throw e;
            }
            LOG.info("{} cannot run {}, so a plainer variant is next: {}", facts.name(), variant, e.getMessage());
            warmUp(variants.subList(1, variants.size()));
        }
    }

    @Override
    public DeviceFacts facts() {
        return facts;
    }

    @Override
    public Storage allocate(long bytes) {
        return Resources.owning(taken -> {
            // OpenCL has no empty buffers.
            ClBuffer buffer = taken.add(new ClBuffer(context, Math.max(bytes, 1)));
            transfers.place(buffer);
            return new ClStorage(buffer, bytes, transfers);
        });
    }

    @Override
    public long mostKeys(DType type) {
        // The scratch buffer is the largest. Its lists grow with the count, so those of an upper bound are enough.
        long bound = Math.min(RadixSort.MOST_KEYS, facts.largestBufferBytes() / type.bytes());
        long listBytes = scratchBytes(type, bound) - bound * type.bytes();
        return Math.min(bound, (facts.largestBufferBytes() - listBytes - RadixWorkspace.ALIGNMENT) / type.bytes());
    }

    @Override
    public long scratchBytes(DType type, long count) {
        return radix(type).scratchBytes(type, count);
    }

    @Override
    public Duration sort(
            DType type,
            boolean descending,
            long count,
            Storage input,
            Storage output,
            Storage scratch,
            Cancellation cancellation) {
        if (count == 0) {
            return Duration.ZERO;
        }
        return radix(type)
                .sort(
                        type,
                        descending,
                        count,
                        ClStorage.bufferOf(input),
                        ClStorage.bufferOf(output),
                        ClStorage.bufferOf(scratch),
                        cancellation);
    }

    private RadixSort radix(DType type) {
        return Objects.requireNonNull(radixByKeyBytes.get(type.bytes()));
    }

    @Override
    public void close() {
        resources.close();
    }
}

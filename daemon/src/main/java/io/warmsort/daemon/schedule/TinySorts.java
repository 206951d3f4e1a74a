package io.warmsort.daemon.schedule;

import static java.util.stream.Collectors.toMap;

import io.warmsort.daemon.engine.SortArrays;
import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.job.Input;
import io.warmsort.daemon.job.JobStats;
import io.warmsort.daemon.job.Result;
import io.warmsort.daemon.job.Rows;
import io.warmsort.daemon.job.SortJob;
import io.warmsort.daemon.job.SortResults;
import io.warmsort.daemon.job.SortSpec;
import io.warmsort.daemon.job.SortWants;
import io.warmsort.daemon.job.Transport;
import io.warmsort.daemon.memory.HostStorage;
import io.warmsort.daemon.memory.Storage;
import io.warmsort.daemon.plan.Demand;
import io.warmsort.daemon.plan.DeviceFacts;
import io.warmsort.daemon.plan.SortPlan;
import io.warmsort.daemon.plan.SortPlanner;
import io.warmsort.daemon.plan.Speeds;
import io.warmsort.daemon.plan.Workload;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Sorts that are done sooner at once, on the heap, than by another thread on any device. */
final class TinySorts {
    /** They hold up the other connections of their network thread. */
    private static final int MOST_KEYS = 4096;

    private static final int MOST_VALUE_BYTES = 32 << 10;
    private static final int KEYS_PER_STEP = 64;

    private final Device cpu;
    private final SortEngine engine;
    private volatile Map<Workload, Integer> mostKeys = Map.of();

    TinySorts(Device cpu) {
        this.cpu = cpu;
        engine = cpu.engine(SortEngine.class);
    }

    /** A GPU, and how much longer than the CPU it took over a client's sort of {@link Scheduler#DETOUR_KEYS} keys. */
    record Rival(Speeds speeds, Duration detour) {}

    /** From now on, leaves to the other devices what one of them was measured to do sooner. */
    void yieldTo(List<Device> devices, Map<EngineKind, Duration> detours) {
        List<Rival> gpus = devices.stream()
                .filter(device -> device.serves(SortEngine.class))
                .flatMap(device -> device.speeds().stream()
                        .flatMap(speeds -> Stream.ofNullable(
                                        detours.get(device.facts().engine()))
                                .map(detour -> new Rival(speeds, detour))))
                .toList();
        cpu.speeds()
                .ifPresent(own -> mostKeys = Stream.of(Workload.values())
                        .filter(Workload::sorts)
                        .collect(toMap(workload -> workload, workload -> mostKeys(workload, own, gpus))));
    }

    static int mostKeys(Workload workload, Speeds own, List<Rival> gpus) {
        for (int keys = MOST_KEYS; keys > 0; keys -= KEYS_PER_STEP) {
            Demand demand = inline(workload, keys);
            if (gpus.stream()
                    .allMatch(gpu -> growth(own, demand)
                            <= growth(gpu.speeds(), demand)
                                    + (double) gpu.detour().toNanos())) {
                return keys;
            }
        }
        return 0;
    }

    /** How much longer it takes than the sort that the detours were timed with. */
    private static double growth(Speeds speeds, Demand demand) {
        return speeds.nanos(demand) - speeds.nanos(inline(Workload.KEYS, Scheduler.DETOUR_KEYS));
    }

    private static Demand inline(Workload workload, int keys) {
        SortSpec sample = workload.sampleSort(keys);
        return Demand.ofSort(sample, sample.outputRows().keys(), Transport.INLINE);
    }

    /** Does nothing unless the job is tiny. */
    Optional<JobStats> sortIfTiny(SortJob job, Consumer<SortResults> delivery) {
        if (!needsNoWait(job)) {
            return Optional.empty();
        }
        SortSpec spec = job.spec(Optional.empty());
        boolean suitsCpu = job.method()
                .engine()
                .map(EngineKind.CPU::equals)
                .orElseGet(() -> spec.rows().keys() <= mostKeys.getOrDefault(Workload.of(spec), MOST_KEYS));
        return suitsCpu ? Optional.of(sort(job, spec, delivery)) : Optional.empty();
    }

    private static boolean needsNoWait(SortJob job) {
        SortWants wants = job.wants();
        return job.keys().source() instanceof Input.Inline
                && job.keys().count() > 0
                && job.keys().count() <= MOST_KEYS
                && job.values()
                        .map(values -> values.source() instanceof Input.Inline && values.bytes() <= MOST_VALUE_BYTES)
                        .orElse(true)
                && job.segmentOffsets().isEmpty()
                && !wants.verified()
                && wants.keysOut().isEmpty()
                && wants.valuesOut().isEmpty()
                && wants.indicesOut().isEmpty()
                && job.method().algorithm().isEmpty();
    }

    private JobStats sort(SortJob job, SortSpec spec, Consumer<SortResults> delivery) {
        DeviceFacts facts = engine.facts();
        SortPlan plan = SortPlanner.plan(spec, job.method(), facts, Optional.empty());
        Rows kept = spec.outputRows();
        Storage keys = copyOf(job.keys());
        Storage scratch = HostStorage.onHeap(engine.scratchBytes(plan));
        var arrays = new SortArrays(
                keys,
                job.values().map(TinySorts::copyOf).orElse(scratch),
                spec.allowsInPlace()
                        ? keys
                        : HostStorage.onHeap(kept.keys() * spec.type().bytes()),
                HostStorage.onHeap(kept.keys() * spec.indexBytes()),
                HostStorage.onHeap(kept.keys() * spec.valueBytes()),
                scratch);
        Duration kernelTime = engine.sort(plan, arrays, Cancellation.NEVER);

        List<Long> shape = job.resultShape(job.keys(), kept);
        delivery.accept(new SortResults(
                spec.writesKeys() ? Optional.of(result(spec.type(), shape, arrays.sortedKeys())) : Optional.empty(),
                job.values().map(values -> result(values.type(), job.resultShape(values, kept), arrays.sortedValues())),
                job.wants().indexType().map(type -> result(type, shape, arrays.indices())),
                Optional.empty()));
        return new JobStats(
                facts.engine(),
                facts.name(),
                plan.algorithm().toString(),
                Transport.INLINE,
                Duration.ZERO,
                Duration.ZERO,
                kernelTime,
                0);
    }

    private static Storage copyOf(Input inline) {
        Storage copy = HostStorage.onHeap(inline.bytes());
        copy.write(0, ((Input.Inline) inline.source()).bytes());
        return copy;
    }

    private static Result result(DType type, List<Long> shape, Storage storage) {
        return new Result(type, shape, Optional.empty(), Result.Contents.of(HostStorage.segment(storage)));
    }
}

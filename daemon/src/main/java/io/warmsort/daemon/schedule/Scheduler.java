package io.warmsort.daemon.schedule;

import io.warmsort.daemon.job.BufferRequest;
import io.warmsort.daemon.job.Caller;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.JobStats;
import io.warmsort.daemon.job.Limits;
import io.warmsort.daemon.job.MatchJob;
import io.warmsort.daemon.job.MatchResults;
import io.warmsort.daemon.job.PairResults;
import io.warmsort.daemon.job.PairsJob;
import io.warmsort.daemon.job.Principal;
import io.warmsort.daemon.job.Result;
import io.warmsort.daemon.job.Slice;
import io.warmsort.daemon.job.SortJob;
import io.warmsort.daemon.job.SortResults;
import io.warmsort.daemon.job.TraceJob;
import io.warmsort.daemon.job.Transport;
import io.warmsort.daemon.memory.Buffer;
import io.warmsort.daemon.memory.Buffers;
import io.warmsort.daemon.memory.Region;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/**
 * Runs each job on its caller's thread, which must be a platform thread: plan, reserve, receive, run, deliver. When a
 * method returns, the job holds no memory.
 */
public final class Scheduler implements AutoCloseable {
    public static final int DETOUR_KEYS = 1024;

    private static final Duration IDLE_MEMORY_AGE = Duration.ofSeconds(30);

    private final Devices devices;
    private final DeviceWatch watch;
    private final Buffers buffers;
    private final HeapCharges heap;
    private final SmallSorts smallSorts;
    private final TinySorts tinySorts;
    private final Allocation allocation;
    private final ScheduledExecutorService housekeeper = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("warmsort-housekeeper").daemon().factory());

    public Scheduler(Devices devices, Limits limits) {
        this.devices = devices;
        this.watch = new DeviceWatch(devices.all(), DeviceWatch::usualPatience);
        this.buffers = new Buffers(limits.buffers());
        this.heap = new HeapCharges(devices.cpu().pool().budget());
        this.smallSorts = new SmallSorts(devices.cpu());
        this.tinySorts = new TinySorts(devices.cpu());
        this.allocation = new Allocation(devices, buffers);
        long period = IDLE_MEMORY_AGE.toSeconds();
        var _ = housekeeper.scheduleWithFixedDelay(
                () -> devices.trim(IDLE_MEMORY_AGE), period, period, TimeUnit.SECONDS);
    }

    /** Before any job: opens, checks and measures the devices. */
    public Inventory warmUp() {
        return devices.warmUp();
    }

    /**
     * Lets GPUs take the tiny sorts that they finish sooner.
     *
     * @param detours how much longer than the CPU each engine took over a client's sort of {@link #DETOUR_KEYS} i32 keys
     */
    public void weighTinySorts(Map<EngineKind, Duration> detours) {
        tinySorts.yieldTo(devices.all(), detours);
    }

    public JobStats sort(Caller caller, SortJob job, Consumer<SortResults> delivery) {
        try (var task = new Task(caller, buffers, heap)) {
            return new Sorting(task, job).run(devices, smallSorts, delivery);
        }
    }

    /** Runs a sort that takes microseconds, on any thread and with no wait. For any other it does nothing. */
    public Optional<JobStats> sortIfTiny(SortJob job, Consumer<SortResults> delivery) {
        return tinySorts.sortIfTiny(job, delivery);
    }

    public JobStats trace(Caller caller, TraceJob job, Consumer<TraceJob.Step> delivery) {
        try (var task = new Task(caller, buffers, heap)) {
            return Tracing.run(task, job, devices, delivery);
        }
    }

    public JobStats match(Caller caller, MatchJob job, Consumer<MatchResults> delivery) {
        try (var task = new Task(caller, buffers, heap)) {
            return new Matching(task, job).run(devices, delivery);
        }
    }

    /** Delivers the results batch by batch, and runs at most one batch ahead of the delivery. */
    public JobStats matchPairs(Caller caller, PairsJob job, Consumer<PairResults> delivery) {
        try (var task = new Task(caller, buffers, heap)) {
            return new PairMatching(task, job).run(devices, delivery);
        }
    }

    /** Makes a buffer of zeros, and returns its id. It lives until {@link #release}. */
    public String allocate(Caller caller, BufferRequest request) {
        return allocation.allocate(caller, request).id();
    }

    /** Returns at once, though unpinning and unmapping take long. */
    public void release(String bufferId) {
        buffers.release(bufferId, housekeeper);
    }

    /** Hands a shared buffer's descriptor, which is valid only meanwhile, to the action. It returns at once. */
    public void lendDescriptor(Principal principal, String bufferId, IntConsumer action) {
        Buffer buffer = buffers.open(principal, new Slice("buffer", bufferId, 0));
        try {
            buffer.descriptor().ifPresent(action);
        } finally {
            housekeeper.execute(buffer::close);
        }
    }

    /** Copies from one buffer to another. */
    public JobStats copy(Caller caller, Slice from, Slice to, long bytes) {
        if (from.bufferId().equals(to.bufferId())) {
            throw JobException.invalid(to.field(), to.field() + " must be in another buffer than " + from.field());
        }
        try (var task = new Task(caller, buffers, heap)) {
            Region source = task.open(from, bytes);
            Region target = task.open(to, bytes);
            task.writeBack(to, () -> source.copyTo(target));
            Device device = owner(source).equals(devices.cpu()) ? owner(target) : owner(source);
            return task.stats(device, "copy", Task.transport(source));
        }
    }

    /** Fills part of a buffer with the caller's chunks. */
    public JobStats write(Caller caller, Slice slice, long bytes) {
        return stream(caller, slice, bytes, (task, region) -> {
            task.receive(slice.field(), region);
            caller.awaitEnd();
        });
    }

    public JobStats read(Caller caller, Slice slice, long bytes, Consumer<Result.Contents> delivery) {
        return stream(caller, slice, bytes, (task, region) -> {
            caller.awaitEnd();
            delivery.accept(task.contents(region));
        });
    }

    /** From now on, tells the listener once, on a thread of its own, why a device has failed for good. */
    public void watchDevices(Consumer<String> onFault) {
        var _ = watch.fault()
                .thenAcceptAsync(
                        onFault,
                        task -> Thread.ofPlatform().name("warmsort-fault").start(task));
        watch.start();
    }

    /** Empty as long as every device answers and its jobs make progress. It never blocks. */
    public Optional<String> fault() {
        return Optional.of(watch.fault()).filter(Future::isDone).map(Future::resultNow);
    }

    public void releaseIdleMemory() {
        devices.trim(Duration.ZERO);
    }

    public Inventory inventory() {
        return devices.openAll();
    }

    /** Frees all memory and closes the devices, unless a failed one might hang that. No job may be running. */
    @Override
    public void close() {
        watch.close();
        if (fault().isPresent()) {
            housekeeper.shutdown();
            return;
        }
        housekeeper.close();
        buffers.releaseAll();
        devices.close();
    }

    private JobStats stream(Caller caller, Slice slice, long bytes, BiConsumer<Task, Region> transfer) {
        try (var task = new Task(caller, buffers, heap)) {
            Region region = task.open(slice, bytes);
            transfer.accept(task, region);
            return task.stats(owner(region), "copy", Transport.STREAMED);
        }
    }

    private Device owner(Region inBuffer) {
        return devices.owning(inBuffer.buffer().orElseThrow().pool());
    }
}

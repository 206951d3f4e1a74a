package io.warmsort.daemon.schedule;

import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.job.Input;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.JobStats;
import io.warmsort.daemon.job.Result;
import io.warmsort.daemon.job.SortJob;
import io.warmsort.daemon.memory.Access;
import io.warmsort.daemon.memory.Block;
import io.warmsort.daemon.memory.Pool;
import io.warmsort.daemon.memory.Region;
import io.warmsort.daemon.memory.Reservation;
import io.warmsort.daemon.plan.GpuGain;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One sort, from choosing its device to delivering its keys. */
final class Sorting {
    /** The engine sorts {@code input} into {@code output}. Each is the caller's own buffer or a block of the job. */
    private record Layout(Device device, Reservation memory, Region input, Region output, Block scratch)
            implements Task.Plan {}

    private final Task task;
    private final SortJob job;
    private final Input keys;
    private final Optional<Region> source;
    private final Optional<Region> destination;

    Sorting(Task task, SortJob job) {
        this.task = task;
        this.job = job;
        this.keys = job.keys();
        this.source = task.open(keys);
        this.destination = job.out().map(slice -> task.open(slice, keys.bytes()));
    }

    JobStats run(Devices devices, Consumer<Result> delivery) {
        List<Region> data = Stream.concat(source.stream(), destination.stream()).toList();
        Layout layout = task.admit(candidates(devices), data, this::layOut);
        task.load(keys, layout.input());
        task.caller().awaitEnd();

        task.run(layout.device(), () -> sort(layout), time -> time);
        layout.scratch().close();

        if (destination.isPresent() && layout.output().buffer().isEmpty()) {
            // The last moment to give up: a write-back that has started finishes.
            task.caller().check();
            task.copy(() -> layout.output().copyTo(destination.get()));
        }
        delivery.accept(new Result(keys.type(), keys.shape(), job.out(), task.contents(layout.output())));
        String algorithm = layout.device().facts().engine() == EngineKind.CPU ? "Arrays.sort" : "radix";
        return task.stats(layout.device(), algorithm, task.transport(keys));
    }

    private List<Device> candidates(Devices devices) {
        List<Device> able;
        if (job.radix() && job.engine().isEmpty()) {
            able = devices.gpus(SortEngine.class, GpuGain.EVEN_COLD);
            if (able.isEmpty()) {
                throw new JobException(
                        JobException.Kind.NO_DEVICE,
                        "algorithm",
                        "the radix algorithm found no GPU: name the opencl engine to run it on a software device");
            }
        } else {
            GpuGain gain = GpuGain.ofSort(keys.count()).withInputOnDevice(task.onDevice(keys));
            able = devices.candidates(SortEngine.class, job.engine(), gain);
        }
        List<Device> roomy =
                able.stream().filter(device -> keys.count() <= mostKeys(device)).toList();
        if (roomy.isEmpty()) {
            Device last = able.getLast();
            throw JobException.tooLarge("there are %d keys, but %s sorts at most %d of %s"
                    .formatted(keys.count(), last.facts().name(), mostKeys(last), keys.type()));
        }
        return roomy;
    }

    private long mostKeys(Device device) {
        return device.engine(SortEngine.class).mostKeys(keys.type());
    }

    private Layout layOut(Device device) {
        Pool pool = device.pool();
        Predicate<Region> usable = region -> region.isIn(pool) && region.start() == 0;
        Optional<Region> input = source.filter(usable);
        // The engine never writes to the keys' own buffer, so that a failure leaves them whole.
        Optional<Region> output =
                destination.filter(usable).filter(region -> !region.buffer().equals(source.flatMap(Region::buffer)));

        var memory = new Reservation();
        Block scratch = memory.plan(pool, device.engine(SortEngine.class).scratchBytes(keys.type(), keys.count()));
        if (input.isPresent() && output.isPresent()) {
            return new Layout(device, memory, input.get(), output.get(), scratch);
        }
        Region work = memory.planRegion(pool, keys.bytes());
        return new Layout(device, memory, input.orElse(work), output.orElse(work), scratch);
    }

    private Duration sort(Layout layout) {
        Region input = layout.input();
        Region output = layout.output();
        try (var _ = Access.exclusive(
                Stream.concat(input.buffer().stream(), output.buffer().stream()).toList())) {
            try {
                return layout.device()
                        .engine(SortEngine.class)
                        .sort(
                                keys.type(),
                                job.descending(),
                                keys.count(),
                                input.storage(),
                                output.storage(),
                                layout.scratch().storage(),
                                task.caller());
            } catch (RuntimeException e) {
                output.buffer().ifPresent(_ -> wipe(output, e));
                throw e;
            }
        }
    }

    /** A sort that broke off may have left bytes of pooled scratch memory in the caller's buffer. */
    private static void wipe(Region output, RuntimeException failure) {
        try {
            output.clear();
        } catch (RuntimeException deviceLost) {
            failure.addSuppressed(deviceLost);
        }
    }
}

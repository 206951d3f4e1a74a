package io.warmsort.bench.sort;

import io.warmsort.bench.Cell;
import io.warmsort.bench.Exchange;
import io.warmsort.bench.Size;
import io.warmsort.bench.Timing;
import io.warmsort.bench.Trial;
import io.warmsort.client.Algorithm;
import io.warmsort.client.DType;
import io.warmsort.client.Engine;
import io.warmsort.client.Warmsort;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.Layout;
import io.warmsort.workloads.SortTask;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.Optional;

/**
 * One sort. Its input and output are laid out as its task says, and segments' i64 offsets follow the input.
 */
public record SortCell(SortKind job, SortTask task, String distribution, KeySource source, Size size, Method method)
        implements Cell {
    public static SortCell of(SortKind job, KeyType type, String distribution, KeySource source, Size size, long seed) {
        return new SortCell(
                job, job.task(type, size, seed), distribution, source, size, new Method(Engine.AUTO, Algorithm.AUTO));
    }

    public SortCell by(Method method) {
        return new SortCell(job, task, distribution, source, size, method);
    }

    DType dtype() {
        return DType.valueOf(task.type().name());
    }

    /** Empty unless the rows are segments. */
    long[] offsets() {
        return task.layout() instanceof Layout.Segments segments ? segments.offsets() : new long[0];
    }

    @Override
    public Label label() {
        String algorithm = method.algorithm() == Algorithm.AUTO
                ? ""
                : ", by " + method.algorithm().name().toLowerCase(Locale.ROOT);
        return new Label(job.toString(), dtype().toString(), distribution + algorithm, size.text());
    }

    @Override
    public long inputBytes() {
        return task.inputBytes() + (long) offsets().length * Long.BYTES;
    }

    @Override
    public long outputBytes() {
        return task.outputBytes();
    }

    @Override
    public Judge generate(MemorySegment memory, long seed) {
        SortTask.Input input = task.generate(source, memory, seed);
        memory.asSlice(task.inputBytes()).copyFrom(MemorySegment.ofArray(offsets()));
        return job == SortKind.SORT ? new SortJudge(task.type(), input.keys()) : new StableSortJudge(task, input);
    }

    @Override
    public String peerArguments() {
        return "%s %d %d %d"
                .formatted(dtype(), task.layout().keys(), task.layout().rows(), task.limit());
    }

    @Override
    public Optional<Trial> load(Warmsort client, Timing timing, Exchange exchange) {
        if (timing == Timing.DEVICE) {
            return Optional.of(new DeviceSort(client, this, exchange));
        }
        long count = task.layout().keys();
        return job == SortKind.SORT
                ? Optional.of(new HostSort(
                        client,
                        exchange.input().array(0, dtype(), count),
                        exchange.output().array(0, dtype(), count),
                        method.options()))
                : Optional.empty();
    }
}

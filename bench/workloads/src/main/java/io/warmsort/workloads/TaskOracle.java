package io.warmsort.workloads;

import java.lang.foreign.MemorySegment;
import java.util.stream.LongStream;

/** Does any sort job with a plain stable comparison sort. Slow above a few million keys. */
public final class TaskOracle {
    private TaskOracle() {}

    /** The right outputs, end to end as {@link SortTask#outputIn} reads them. */
    public static MemorySegment result(SortTask task, SortTask.Input input) {
        var result = MemorySegment.ofArray(new byte[Math.toIntExact(task.outputBytes())]);
        SortTask.Output output = task.outputIn(result);
        KeyType type = task.type();
        Layout from = task.layout();
        Layout to = from.cutTo(task.limit());
        int width = task.valueBytes();
        for (long row = 0; row < from.rows(); row++) {
            long start = from.start(row);
            long[] order = LongStream.range(0, from.length(row))
                    .boxed()
                    .sorted((a, b) -> task.compare(
                            type.get(input.keys(), start + a * from.stride()),
                            type.get(input.keys(), start + b * from.stride())))
                    .mapToLong(Long::longValue)
                    .toArray();
            for (int rank = 0; rank < to.length(row); rank++) {
                long origin = start + order[rank] * from.stride();
                long place = to.start(row) + rank * to.stride();
                if (task.writesKeys()) {
                    type.set(output.keys(), place, type.get(input.keys(), origin));
                }
                if (task.indexBytes() > 0) {
                    task.indexType().set(output.indices(), place, order[rank]);
                }
                MemorySegment.copy(input.values(), origin * width, output.values(), place * width, width);
            }
        }
        return result;
    }
}

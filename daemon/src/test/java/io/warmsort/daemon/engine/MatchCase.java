package io.warmsort.daemon.engine;

import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.DescriptorSet;
import io.warmsort.daemon.job.MatchFilter;
import io.warmsort.daemon.job.MatchSpec;
import io.warmsort.daemon.job.Metric;
import io.warmsort.daemon.job.SetPair;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** A job in the terms that a user would give, which an engine or the oracle can run. */
public final class MatchCase {
    /** Two of each array to a query or a match, with all pairs end to end. */
    @SuppressWarnings("ArrayRecordComponent") // Only the components are compared.
    public record Result(int[] indices, float[] distances, int[] matches, List<Integer> matchCounts) {}

    final DType type;
    final Metric metric;
    final int width;
    final List<float[][]> sets;
    List<int[]> pairs = List.of(new int[] {0, 1});
    OptionalDouble ratio = OptionalDouble.empty();
    OptionalDouble maxAngle = OptionalDouble.empty();
    boolean crossCheck;
    boolean fp64;
    private int firstByte;
    private Cancellation cancellation = Cancellation.NEVER;

    /** Unless {@link #pairs} says otherwise, the first set holds the queries and the second the train rows. */
    public MatchCase(DType type, Metric metric, float[][]... sets) {
        this.type = type;
        this.metric = metric;
        this.sets = List.of(sets);
        this.width = Arrays.stream(sets)
                .flatMap(Arrays::stream)
                .findFirst()
                .map(row -> row.length)
                .orElse(1);
    }

    public MatchCase pairs(int[]... value) {
        pairs = List.of(value);
        return this;
    }

    public MatchCase ratio(double value) {
        ratio = OptionalDouble.of(value);
        return this;
    }

    public MatchCase maxAngle(double value) {
        maxAngle = OptionalDouble.of(value);
        return this;
    }

    public MatchCase crossCheck() {
        crossCheck = true;
        return this;
    }

    public MatchCase fp64(boolean value) {
        fp64 = value;
        return this;
    }

    public MatchCase storedFrom(int byteOffset) {
        firstByte = byteOffset;
        return this;
    }

    public MatchCase cancelledBy(Cancellation value) {
        cancellation = value;
        return this;
    }

    /** Scratch and results start as rubbish, so that a read of something unwritten shows. */
    public Result runOn(MatchEngine engine) {
        var spec = new MatchSpec(type, width, metric, fp64, MatchFilter.of(metric, ratio, crossCheck, maxAngle));
        int rows = sets.stream().mapToInt(set -> set.length).sum();
        var data = ByteBuffer.allocate(firstByte + rows * spec.rowBytes()).order(ByteOrder.LITTLE_ENDIAN);
        List<DescriptorSet> stored = store(data.position(firstByte));
        var setPairs = pairs.stream()
                .map(pair -> new SetPair(stored.get(pair[0]), stored.get(pair[1])))
                .toList();

        int values = 2 * (int) SetPair.totalQueries(setPairs);
        var indices = new int[values];
        var distances = new float[values];
        var matches = new int[values];
        var neighbors = new MatchEngine.Neighbors(
                rubbish(MemorySegment.ofArray(indices)), rubbish(MemorySegment.ofArray(distances)));
        var output = new MatchEngine.Output(Optional.of(neighbors), rubbish(MemorySegment.ofArray(matches)));
        try (var storage = engine.allocate(data.capacity());
                var scratch = engine.allocate(engine.scratchBytes(spec, setPairs))) {
            storage.write(0, MemorySegment.ofArray(data.array()));
            scratch.write(0, rubbish(MemorySegment.ofArray(new byte[Math.toIntExact(scratch.bytes())])));
            var counts = engine.match(spec, setPairs, storage, storage, scratch, output, cancellation)
                    .matchCounts();
            int matched = counts.stream().mapToInt(Integer::intValue).sum();
            return new Result(indices, distances, Arrays.copyOf(matches, 2 * matched), counts);
        }
    }

    private List<DescriptorSet> store(ByteBuffer data) {
        var stored = new ArrayList<DescriptorSet>();
        for (float[][] set : sets) {
            stored.add(new DescriptorSet("set " + stored.size(), data.position(), set.length));
            for (float[] row : set) {
                for (float value : row) {
                    if (type == DType.U8) {
                        data.put((byte) value);
                    } else {
                        data.putFloat(value);
                    }
                }
            }
        }
        return stored;
    }

    private static MemorySegment rubbish(MemorySegment memory) {
        return memory.fill((byte) 0x5a);
    }

    @Override
    public String toString() {
        var sizes = sets.stream().map(set -> set.length).toList();
        return "%s of %s%s, %d wide, sets of %s".formatted(metric, type, fp64 ? " in doubles" : "", width, sizes);
    }
}

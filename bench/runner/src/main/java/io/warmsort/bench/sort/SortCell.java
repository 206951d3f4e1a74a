package io.warmsort.bench.sort;

import io.warmsort.bench.Cell;
import io.warmsort.bench.Exchange;
import io.warmsort.bench.Size;
import io.warmsort.bench.Timing;
import io.warmsort.bench.Trial;
import io.warmsort.client.Array;
import io.warmsort.client.DType;
import io.warmsort.client.SortOptions;
import io.warmsort.client.Warmsort;
import io.warmsort.workloads.KeySource;
import io.warmsort.workloads.KeyType;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** An ascending sort of keys alone. */
public record SortCell(KeyType type, String distribution, KeySource source, Size size, SortOptions options)
        implements Cell {
    public SortCell {
        size.requireAxes("KEYS");
    }

    long count() {
        return size.counts().getFirst();
    }

    private DType dtype() {
        return DType.valueOf(type.name());
    }

    @Override
    public Label label() {
        return new Label("sort", dtype().toString(), distribution, size.text());
    }

    @Override
    public long inputBytes() {
        return Math.multiplyExact(count(), type.bytes());
    }

    @Override
    public long outputBytes() {
        return inputBytes();
    }

    @Override
    public Judge generate(MemorySegment input, long seed) {
        source.fill(type, input, seed);
        return new SortJudge(type, input);
    }

    @Override
    public String peerArguments() {
        return dtype() + " " + count();
    }

    @Override
    public Optional<Trial> load(Warmsort client, Timing timing, Exchange exchange) {
        Array keys = exchange.input().array(0, dtype(), count());
        Array output = exchange.output().array(0, dtype(), count());
        return Optional.of(
                switch (timing) {
                    case DEVICE -> new DeviceSort(client, keys, output, options);
                    case HOST -> new HostSort(client, keys, output, options);
                });
    }
}

package io.warmsort.bench.sort;

import io.warmsort.bench.Timing;
import io.warmsort.bench.WarmsortTrial;
import io.warmsort.client.Array;
import io.warmsort.client.DeviceArray;
import io.warmsort.client.Engine;
import io.warmsort.client.JobStats;
import io.warmsort.client.SortOptions;
import io.warmsort.client.Warmsort;

/** warmsort, from one device buffer into another. */
final class DeviceSort extends WarmsortTrial {
    private final Warmsort client;
    private final Array output;
    private final SortOptions options;
    private final DeviceArray keys;
    private DeviceArray sorted;
    private Engine engine;

    DeviceSort(Warmsort client, Array input, Array output, SortOptions options) {
        super(Timing.DEVICE);
        this.client = client;
        this.output = output;
        this.options = options;
        engine = options.engine();
        keys = client.upload(engine, input);
        sorted = client.allocate(engine, keys.dtype(), 0);
    }

    @Override
    public double run() {
        sorted.close();
        sorted = client.allocate(engine, keys.dtype(), keys.shape());
        return time(() -> {
            JobStats stats = client.sort(keys, sorted, options);
            // Later buffers go straight to where the keys now are.
            engine = stats.engine();
            return stats;
        });
    }

    @Override
    public void fetch() {
        sorted.fetch(output);
    }

    @Override
    public void close() {
        keys.close();
        sorted.close();
    }
}

package io.warmsort.bench.sort;

import io.warmsort.bench.Timing;
import io.warmsort.bench.WarmsortTrial;
import io.warmsort.client.Array;
import io.warmsort.client.SortOptions;
import io.warmsort.client.Warmsort;

/** warmsort, from the client's memory and back. */
final class HostSort extends WarmsortTrial {
    private final Warmsort client;
    private final Array input;
    private final Array output;
    private final SortOptions options;

    HostSort(Warmsort client, Array input, Array output, SortOptions options) {
        super(Timing.HOST);
        this.client = client;
        this.input = input;
        this.output = output;
        this.options = options;
    }

    @Override
    public double run() {
        return time(() -> client.sort(input, output, options));
    }

    @Override
    public void fetch() {
        // The result went straight to the output.
    }
}

package io.warmsort.daemon.job;

/** Runs a sorting network one step at a time. */
public record TraceJob(Input keys, boolean descending, SortMethod method) {
    /** Odd-even's states of so many keys still fit one response. */
    private static final int MOST_KEYS = 512;

    /** One step, and the keys after it. They can be read only while it is being delivered. */
    public record Step(String name, int span, int mask, int shift, long swaps, Result keys) {}

    public TraceJob {
        if (keys.shape().size() > 1 || keys.count() > MOST_KEYS) {
            throw JobException.invalid(
                    "keys.shape",
                    "keys.shape is %s, but a trace takes one axis of at most %d keys"
                            .formatted(keys.shape(), MOST_KEYS));
        }
        Algorithm algorithm = method.algorithm().orElseThrow();
        if (algorithm != Algorithm.BITONIC && algorithm != Algorithm.ODD_EVEN) {
            throw JobException.invalid("algorithm", algorithm + " is not a sorting network: trace bitonic or odd-even");
        }
    }

    public Algorithm algorithm() {
        return method.algorithm().orElseThrow();
    }
}

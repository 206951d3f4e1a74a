package io.warmsort.workloads;

/** Scrambles 64 bits, one to one. */
final class Hash {
    private Hash() {}

    // SplitMix64's constants.
    static long of(long value) {
        long x = value + 0x9e3779b97f4a7c15L;
        x = (x ^ (x >>> 30)) * 0xbf58476d1ce4e5b9L;
        x = (x ^ (x >>> 27)) * 0x94d049bb133111ebL;
        return x ^ (x >>> 31);
    }
}

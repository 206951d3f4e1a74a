package io.warmsort.daemon.engine.cpu;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.job.Cancellation;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.memory.HostStorage;
import io.warmsort.daemon.memory.Storage;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.LongStream;

/** Sorts runs with {@link Arrays#sort} and merges them off the heap, so that the heap holds only one run a thread. */
public final class CpuSort extends CpuEngine implements SortEngine {
    static final int RUN = 1 << 20;

    @Override
    public long mostKeys(DType type) {
        return facts().largestBufferBytes() / type.bytes();
    }

    @Override
    public long scratchBytes(DType type, long count) {
        return count > RUN ? count * type.bytes() : 0;
    }

    @Override
    public Duration sort(
            DType type,
            boolean descending,
            long count,
            Storage input,
            Storage output,
            Storage scratch,
            Cancellation cancellation) {
        long start = System.nanoTime();
        var ranks = new KeyRanks(type, descending);
        var keys = new Words(HostStorage.segment(input), type.bytes());
        var result = new Words(HostStorage.segment(output), type.bytes());
        var spare = new Words(HostStorage.segment(scratch), type.bytes());

        inSpans(count, RUN, cancellation, (from, to) -> sortRun(ranks, keys, result, from, to));
        Words sorted = result;
        for (long width = RUN; width < count; width *= 2) {
            Words source = sorted;
            Words target = sorted.equals(result) ? spare : result;
            long half = width;
            inSpans(count, 2 * half, cancellation, (from, to) -> merge(source, target, from, from + half, to));
            sorted = target;
        }
        Words merged = sorted;
        inSpans(count, RUN, cancellation, (from, to) -> {
            for (long i = from; i < to; i++) {
                result.set(i, ranks.key(merged.get(i)));
            }
        });
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private static void sortRun(KeyRanks ranks, Words keys, Words target, long from, long to) {
        int length = (int) (to - from);
        if (keys.bytes() == Long.BYTES) {
            long[] run = new long[length];
            Arrays.setAll(run, i -> ranks.rank(keys.get(from + i)));
            Arrays.sort(run);
            MemorySegment.copy(run, 0, target.segment(), JAVA_LONG, from * Long.BYTES, length);
        } else {
            int[] run = new int[length];
            Arrays.setAll(run, i -> (int) ranks.rank(keys.get(from + i)));
            Arrays.sort(run);
            for (int i = 0; i < length; i++) {
                target.set(from + i, run[i]);
            }
        }
    }

    private static void merge(Words source, Words target, long from, long middle, long to) {
        long left = from;
        long right = Math.min(middle, to);
        long out = from;
        while (left < middle && right < to) {
            long a = source.get(left);
            long b = source.get(right);
            target.set(out++, Math.min(a, b));
            int step = a <= b ? 1 : 0;
            left += step;
            right += 1 - step;
        }
        for (long rest = right < to ? right : left; out < to; out++) {
            target.set(out, source.get(rest++));
        }
    }

    /** Nothing is thrown inside the stream, which would return while other threads still use the memory. */
    private static void inSpans(long count, long span, Cancellation cancellation, SpanTask task) {
        long spans = Math.ceilDiv(count, span);
        int wave = 2 * Runtime.getRuntime().availableProcessors();
        for (long first = 0; first < spans; first += wave) {
            cancellation.check();
            LongStream.range(first, Math.min(first + wave, spans))
                    .parallel()
                    .forEach(i -> task.run(i * span, Math.min((i + 1) * span, count)));
        }
    }

    private interface SpanTask {
        void run(long from, long to);
    }

    /** Signed integers of one width. */
    private record Words(MemorySegment segment, int bytes) {
        long get(long index) {
            return switch (bytes) {
                case 1 -> segment.getAtIndex(JAVA_BYTE, index);
                case 2 -> segment.getAtIndex(JAVA_SHORT, index);
                case 4 -> segment.getAtIndex(JAVA_INT, index);
                default -> segment.getAtIndex(JAVA_LONG, index);
            };
        }

        void set(long index, long value) {
            switch (bytes) {
                case 1 -> segment.setAtIndex(JAVA_BYTE, index, (byte) value);
                case 2 -> segment.setAtIndex(JAVA_SHORT, index, (short) value);
                case 4 -> segment.setAtIndex(JAVA_INT, index, (int) value);
                default -> segment.setAtIndex(JAVA_LONG, index, value);
            }
        }
    }
}

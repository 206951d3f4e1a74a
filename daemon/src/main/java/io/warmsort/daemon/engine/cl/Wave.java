package io.warmsort.daemon.engine.cl;

import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Long buckets that are scattered again together. Further levels move their items between two areas.
 *
 * @param firstSpan of the list that the first scatter left
 * @param shift the position of the item that comes first in both areas
 * @param home where the buckets lie, which is free once they have been scattered. It is never the output.
 */
record Wave(int firstSpan, int spans, long tiles, long shift, Area away, Area home) {
    /** The Span of cl/rows.cl. */
    private record Span(long start, long count, long row, long rank) {
        static Span read(IntBuffer words) {
            return new Span(next(words), next(words), next(words), next(words));
        }

        private static long next(IntBuffer words) {
            return Integer.toUnsignedLong(words.get());
        }

        void write(IntBuffer words) {
            words.put((int) start).put((int) count).put((int) row).put((int) rank);
        }
    }

    /**
     * Shares out the long buckets of the first scatter, while the device is idle. With no second area, each wave moves
     * into the memory before it, which the earlier ones have left. So each can be twice as long as the last.
     *
     * @return empty if a bucket finds too little room there
     */
    static Optional<List<Wave>> of(SortRun run, int spans, long tiles) {
        if (spans == 0) {
            return Optional.of(List.of());
        }
        if (Division.outputsHoldItems(run.spec)) {
            return Optional.of(List.of(new Wave(0, spans, tiles, 0, run.secondArea, run.firstArea)));
        }
        RadixLists lists = run.layout.radixLists;
        List<Span> sorted = orderByStart(run, spans);
        List<Wave> waves = new ArrayList<>();
        for (int first = 0; first < spans; first += waves.getLast().spans()) {
            long start = sorted.get(first).start();
            long shift = position(sorted.get(first), lists);
            List<Span> fitting = sorted.subList(first, spans).stream()
                    .takeWhile(span -> position(span, lists) + span.count() - shift <= lists.division.headroom + start)
                    .toList();
            if (fitting.isEmpty()) {
                return Optional.empty();
            }
            long theirTiles = fitting.stream()
                    .mapToLong(span -> Math.ceilDiv(span.count(), run.kernels.tuning.scatterTile()))
                    .sum();
            waves.add(new Wave(
                    first, fitting.size(), theirTiles, shift, at(run, -lists.division.headroom), at(run, start)));
        }
        return Optional.of(waves);
    }

    private static List<Span> orderByStart(SortRun run, int spans) {
        long offset = run.layout.radixLists.longBuckets;
        IntBuffer words = IntBuffer.allocate(spans * RadixLists.SPAN_BYTES / Integer.BYTES);
        MemorySegment list = MemorySegment.ofBuffer(words);
        run.scratch().read(offset, list);
        List<Span> sorted = Stream.generate(() -> Span.read(words))
                .limit(spans)
                .sorted(Comparator.comparingLong(Span::start))
                .toList();
        words.rewind();
        sorted.forEach(span -> span.write(words));
        run.scratch().write(offset, list);
        return sorted;
    }

    /** Where it would start if buckets had no spare room, which only those of a single row get. */
    private static long position(Span span, RadixLists lists) {
        return lists.estimate.slack() > 0 ? span.rank() : span.start();
    }

    private static Area at(SortRun run, long position) {
        return new Area(run.firstArea.buffer(), run.firstArea.offset() + position * run.kernels.format.packedBytes());
    }
}

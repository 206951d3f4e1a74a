package io.warmsort.bench.match;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.warmsort.bench.Cell;
import io.warmsort.bench.Entrant;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A CPU would need far too long for all pairs, so the reference works out a sample of them in full. On all the others, every
 * result must equal the first one, whoever made it.
 */
final class AlbumJudge implements Cell.Judge {
    private static final int SAMPLED_PAIRS = 16;

    private final Album album;
    private final Map<Integer, int[]> sample = new TreeMap<>();
    private int @Nullable [] firstHashes;

    AlbumJudge(Album album, MemorySegment input, MatchRule rule, long seed) {
        this.album = album;
        int[] pairs = album.pairs();
        // The ends of the list are where batches are cut.
        IntStream.concat(IntStream.of(0, album.pairCount() - 1), new SplittableRandom(seed).ints(0, album.pairCount()))
                .distinct()
                .limit(Math.min(SAMPLED_PAIRS, album.pairCount()))
                .forEach(pair -> sample.put(
                        pair,
                        rule.partners(album.image(input, pairs[2 * pair]), album.image(input, pairs[2 * pair + 1]))));
    }

    @Override
    public Optional<String> fault(Entrant maker, MemorySegment result) {
        for (Map.Entry<Integer, int[]> expected : sample.entrySet()) {
            int[] partners = album.partners(result, expected.getKey()).toArray(JAVA_INT);
            int row = Arrays.mismatch(partners, expected.getValue());
            if (row >= 0) {
                return Optional.of("in pair %d, row %d has partner %d, but should have %d"
                        .formatted(expected.getKey(), row, partners[row], expected.getValue()[row]));
            }
        }
        int[] hashes = IntStream.range(0, album.pairCount())
                .parallel()
                .map(pair -> Arrays.hashCode(album.partners(result, pair).toArray(JAVA_INT)))
                .toArray();
        firstHashes = firstHashes == null ? hashes : firstHashes;
        int pair = Arrays.mismatch(hashes, firstHashes);
        return pair < 0 ? Optional.empty() : Optional.of("pair " + pair + " differs from the first result of this job");
    }
}

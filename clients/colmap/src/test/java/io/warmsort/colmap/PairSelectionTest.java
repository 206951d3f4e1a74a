package io.warmsort.colmap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PairSelectionTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 10_000, 100_000, Long.MAX_VALUE})
    void tilesHoldEachPairOnceAndKeepToTheBudget(long budget) {
        List<Image> images = images(30);
        List<ImagePair> descending = images.stream()
                .flatMap(first -> images.stream().map(second -> new ImagePair(first, second)))
                .filter(pair -> pair.first().id() > pair.second().id())
                .toList();

        for (PairSelection selection : List.of(PairSelection.all(images), PairSelection.of(descending))) {
            List<List<ImagePair>> tiles = selection.tiles(budget).toList();
            assertThat(tiles.stream().flatMap(List::stream).map(ImagePair::id).sorted())
                    .containsExactlyElementsOf(
                            descending.stream().map(ImagePair::id).sorted().toList());
            assertThat(tiles)
                    .allMatch(tile -> tile.size() == 1
                            || PairSelection.imagesOf(tile).stream()
                                            .mapToLong(Image::descriptorBytes)
                                            .sum()
                                    <= budget);
        }
    }

    @Test
    void billionsOfPairsAreNeverListedAtOnce() {
        assertThat(PairSelection.all(images(100_000))
                        .tiles(Long.MAX_VALUE)
                        .limit(2)
                        .map(List::size))
                .containsExactly(512 * 511 / 2, 512 * 512);
    }

    private static List<Image> images(int count) {
        return IntStream.range(0, count)
                .mapToObj(n -> new Image(3 * n, n + ".jpg", 1 + n * 7 % 31))
                .toList();
    }
}

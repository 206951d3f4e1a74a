package io.warmsort.bench.match;

import static io.warmsort.bench.match.Features.WIDTH;

import io.warmsort.bench.Cell;
import io.warmsort.bench.Size;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;

/**
 * Photos of one scene, and the pairs of them to match. As input they are u8 [images, rows, 128] and then i32 [pairs, 2].
 * A result is i32 [pairs, rows]: each row's partner, or -1.
 */
public final class Album {
    private final Features features;
    private final Size size;
    private final int[] pairs;

    /** With fewer than all pairs, they are a fixed sample. */
    public Album(Features features, Size size, int mostPairs) {
        this.features = features;
        this.size = size.requireAxes("IMAGES", "ROWS");
        if (images() < 2 || rows() < 2) {
            throw new IllegalArgumentException("size " + size.text() + " needs two images of two rows at least");
        }
        if (mostPairs < 1) {
            throw new IllegalArgumentException("there must be at least one pair, not " + mostPairs);
        }
        var all = new ArrayList<int[]>();
        for (int first = 0; first < images(); first++) {
            for (int second = first + 1; second < images(); second++) {
                all.add(new int[] {first, second});
            }
        }
        Collections.shuffle(all, new Random(0));
        pairs = all.stream()
                .limit(mostPairs)
                .sorted(Arrays::compare)
                .flatMapToInt(Arrays::stream)
                .toArray();
    }

    int images() {
        return Math.toIntExact(size.counts().getFirst());
    }

    int rows() {
        return Math.toIntExact(size.counts().getLast());
    }

    int pairCount() {
        return pairs.length / 2;
    }

    /** Two image numbers for each pair. */
    int[] pairs() {
        return pairs.clone();
    }

    Cell.Label label(String job) {
        return new Cell.Label(job, "u8", features.name(), size.text() + ", " + pairCount() + " pairs");
    }

    long inputBytes() {
        return imageOffset(images()) + (long) pairs.length * Integer.BYTES;
    }

    long outputBytes() {
        return (long) pairCount() * rows() * Integer.BYTES;
    }

    long imageOffset(int image) {
        return (long) image * rows() * WIDTH;
    }

    Rows image(MemorySegment input, int image) {
        return new Rows(DescriptorType.U8, input.asSlice(imageOffset(image), imageOffset(1)));
    }

    /** One pair's part of a result. */
    MemorySegment partners(MemorySegment result, int pair) {
        long bytes = (long) rows() * Integer.BYTES;
        return result.asSlice(pair * bytes, bytes);
    }

    /** Puts one pair's list of matches into a result. */
    void store(MemorySegment result, int pair, int[] matches) {
        partners(result, pair).copyFrom(MemorySegment.ofArray(MatchRule.asPartners(matches, rows())));
    }

    Cell.Judge generate(MemorySegment input, long seed, MatchRule rule) {
        var scene = new Scene(features, seed);
        for (int image = 0; image < images(); image++) {
            scene.photograph(image, image(input, image).memory());
        }
        input.asSlice(imageOffset(images())).copyFrom(MemorySegment.ofArray(pairs));
        return new AlbumJudge(this, input, rule, seed);
    }

    String rate(double milliseconds) {
        return Math.round(pairCount() * 1000.0 / milliseconds) + " pairs/s";
    }
}

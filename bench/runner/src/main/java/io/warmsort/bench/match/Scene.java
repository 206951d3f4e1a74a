package io.warmsort.bench.match;

import static io.warmsort.bench.match.Features.WIDTH;

import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Numbered points, whose descriptors differ a little from view to view. Equal seeds give equal scenes. */
public record Scene(Features features, long seed) {
    private static final double NOISE = 0.3;
    private static final double SIFT_CLIP = 0.2;
    private static final double SIFT_NORM = 512;
    private static final int LANDMARK_EVERY = 32;
    private static final int IMAGES_IN_SIGHT = 16;
    private static final long KIND = 1L << 56;

    /** Writes one view's descriptors, of the point that {@code pointOfRow} names for each row. */
    void describe(int view, IntToLongFunction pointOfRow, DescriptorType type, MemorySegment rows) {
        IntStream.range(0, Math.toIntExact(rows.byteSize() / type.rowBytes()))
                .parallel()
                .forEach(row -> {
                    long point = pointOfRow.applyAsLong(row);
                    var bins = new double[WIDTH];
                    var random = new SplittableRandom(new SplittableRandom(seed).nextLong() + point);
                    features.source().draw(random, bins);
                    var noise = new SplittableRandom(random.nextLong() + ((long) view << Integer.SIZE) + row);
                    for (int bin = 0; bin < WIDTH; bin++) {
                        bins[bin] *= noise.nextDouble(1 - NOISE, 1 + NOISE);
                    }
                    normalize(bins, 1, SIFT_CLIP);
                    normalize(bins, SIFT_NORM, 255);
                    type.store(bins, rows.asSlice(row * type.rowBytes()));
                });
    }

    /**
     * Writes the u8 descriptors of one photo of a walk. A few are of landmarks, which all photos show. Half are of
     * points that pass out of sight over the next photos, and the rest are of nothing that any other shows.
     */
    public void photograph(int image, MemorySegment rows) {
        int count = Math.toIntExact(rows.byteSize() / WIDTH);
        int shift = new SplittableRandom(seed + image).nextInt(Math.max(count, 1));
        describe(
                image,
                row -> {
                    long place = (row + (long) shift) % count;
                    if (place % LANDMARK_EVERY == 0) {
                        return place;
                    }
                    return place % 2 == 1
                            ? KIND + (long) image * count / (2 * IMAGES_IN_SIGHT) + place / 2
                            : 2 * KIND + ((long) image << Integer.SIZE) + place;
                },
                DescriptorType.U8,
                rows);
    }

    private static void normalize(double[] bins, double norm, double largest) {
        double squares = 0;
        for (double bin : bins) {
            squares += bin * bin;
        }
        double scale = norm / Math.sqrt(squares);
        for (int bin = 0; bin < WIDTH; bin++) {
            bins[bin] = Math.min(bins[bin] * scale, largest);
        }
    }
}

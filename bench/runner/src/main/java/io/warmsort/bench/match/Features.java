package io.warmsort.bench.match;

import java.util.SplittableRandom;

/** Makes up what one point of a scene looks like: the 128 bins of its gradient histograms, at any scale. */
public record Features(String name, Source source) {
    public static final int WIDTH = 128;
    private static final int ORIENTATIONS = 8;

    @FunctionalInterface
    public interface Source {
        void draw(SplittableRandom random, double[] bins);
    }

    /** As in real SIFT, cells differ in strength, and a few orientations stand out in each. */
    public static final Features SIFT_LIKE = new Features("sift-like", (random, bins) -> {
        for (int cell = 0; cell < WIDTH; cell += ORIENTATIONS) {
            double strength = random.nextDouble(0.3, 1);
            for (int bin = cell; bin < cell + ORIENTATIONS; bin++) {
                double size = random.nextExponential();
                bins[bin] = strength * size * Math.sqrt(size);
            }
        }
    });

    /** Draws from real u8 rows, and changes each enough that two draws of one row are different points. */
    public static Features resampling(byte[] rows) {
        return new Features("resampled", (random, bins) -> {
            int start = random.nextInt(rows.length / WIDTH) * WIDTH;
            for (int bin = 0; bin < WIDTH; bin++) {
                bins[bin] = (Byte.toUnsignedInt(rows[start + bin]) + 0.5) * random.nextDouble(0.3, 1.7);
            }
        });
    }
}

package io.warmsort.daemon.engine;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleUnaryOperator;

/** Makes descriptor sets. Bytes are held as floats too. */
public final class Rows {
    private Rows() {}

    public static float[][] of(int rows, int width, DoubleSupplier values) {
        var set = new float[rows][width];
        for (float[] row : set) {
            for (int i = 0; i < width; i++) {
                row[i] = (float) values.getAsDouble();
            }
        }
        return set;
    }

    public static float[][] column(float... values) {
        var set = new float[values.length][];
        Arrays.setAll(set, row -> new float[] {values[row]});
        return set;
    }

    public static float[][] bytes(SplittableRandom random, int rows, int width) {
        return of(rows, width, () -> random.nextInt(256));
    }

    public static float[][] normal(SplittableRandom random, int rows, int width) {
        return of(rows, width, random::nextGaussian);
    }

    public static float[][] map(float[][] set, DoubleUnaryOperator change) {
        return Arrays.stream(set)
                .map(row -> {
                    var changed = new float[row.length];
                    for (int i = 0; i < row.length; i++) {
                        changed[i] = (float) change.applyAsDouble(row[i]);
                    }
                    return changed;
                })
                .toArray(float[][]::new);
    }

    /** Rows of the set, drawn with replacement. */
    public static float[][] draw(SplittableRandom random, float[][] set, int rows) {
        return random.ints(rows, 0, set.length)
                .mapToObj(row -> set[row].clone())
                .toArray(float[][]::new);
    }

    /** Like SIFT's: whole numbers, mostly small, with a length near 512. */
    public static float[][] siftLike(SplittableRandom random, int rows) {
        return of(rows, 128, () -> Math.min(255, Math.floor(random.nextExponential() * 32)));
    }

    /** Other views of the same points: some near enough to match, and some not. */
    public static float[][] seenAgain(SplittableRandom random, float[][] set, int rows) {
        float[][] drawn = draw(random, set, rows);
        for (float[] row : drawn) {
            int noise = random.nextInt(1, 80);
            for (int i = 0; i < row.length; i++) {
                row[i] = Math.clamp(row[i] + random.nextInt(-noise, noise + 1), 0f, 255f);
            }
        }
        return drawn;
    }

    public static float[][] rootSift(float[][] set) {
        return Arrays.stream(set)
                .map(row -> {
                    double sum = 0;
                    for (float value : row) {
                        sum += value;
                    }
                    double total = sum;
                    return map(new float[][] {row}, value -> Math.sqrt(value / total))[0];
                })
                .toArray(float[][]::new);
    }
}

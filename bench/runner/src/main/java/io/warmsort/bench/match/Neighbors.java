package io.warmsort.bench.match;

import static io.warmsort.bench.match.Features.WIDTH;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Each query's nearest two train rows, by brute force in f32. For bytes that is exact, as no sum reaches 2^24. */
final class Neighbors {
    private static final int BLOCK_ROWS = 256;
    private static final int QUERIES_IN_TASK = 16;

    /** Adds one component's share to the distances from a query to a block of train rows. */
    enum Measure {
        SQUARED_DISTANCE {
            @Override
            void add(float query, float[] train, float[] sums) {
                for (int i = 0; i < sums.length; i++) {
                    float difference = query - train[i];
                    sums[i] += difference * difference;
                }
            }
        },
        NEGATED_DOT_PRODUCT {
            @Override
            void add(float query, float[] train, float[] sums) {
                for (int i = 0; i < sums.length; i++) {
                    sums[i] -= query * train[i];
                }
            }
        };

        abstract void add(float query, float[] train, float[] sums);
    }

    private final int[] indices;
    private final float[] distances;

    Neighbors(Rows queries, Rows train, Measure measure) {
        indices = new int[2 * queries.count()];
        distances = new float[indices.length];
        Arrays.fill(indices, -1);
        Arrays.fill(distances, Float.POSITIVE_INFINITY);
        // Transposed, so that the JIT vectorises across rows while each row's sum keeps its order.
        float[][][] blocks = IntStream.range(0, Math.ceilDiv(train.count(), BLOCK_ROWS))
                .parallel()
                .mapToObj(block -> transposed(train, block * BLOCK_ROWS))
                .toArray(float[][][]::new);
        IntStream.range(0, Math.ceilDiv(queries.count(), QUERIES_IN_TASK))
                .parallel()
                .forEach(task -> scan(queries, task * QUERIES_IN_TASK, blocks, measure));
    }

    private static float[][] transposed(Rows train, int firstRow) {
        var block = new float[WIDTH][Math.min(BLOCK_ROWS, train.count() - firstRow)];
        for (int component = 0; component < WIDTH; component++) {
            for (int row = 0; row < block[component].length; row++) {
                block[component][row] = train.get(firstRow + row, component);
            }
        }
        return block;
    }

    private void scan(Rows queries, int firstQuery, float[][][] blocks, Measure measure) {
        int end = Math.min(firstQuery + QUERIES_IN_TASK, queries.count());
        for (int block = 0; block < blocks.length; block++) {
            var sums = new float[blocks[block][0].length];
            for (int query = firstQuery; query < end; query++) {
                Arrays.fill(sums, 0);
                for (int component = 0; component < WIDTH; component++) {
                    measure.add(queries.get(query, component), blocks[block][component], sums);
                }
                for (int row = 0; row < sums.length; row++) {
                    offer(2 * query, block * BLOCK_ROWS + row, sums[row]);
                }
            }
        }
    }

    // Rows come in ascending order, so ties stay with the lower one.
    private void offer(int best, int row, float distance) {
        if (distance < distances[best + 1]) {
            int place = distance < distances[best] ? best : best + 1;
            indices[best + 1] = indices[best];
            distances[best + 1] = distances[best];
            indices[place] = row;
            distances[place] = distance;
        }
    }

    /** Rank 0 is the nearest and 1 the second. A missing one is -1. */
    int index(int query, int rank) {
        return indices[2 * query + rank];
    }

    float distance(int query, int rank) {
        return distances[2 * query + rank];
    }
}

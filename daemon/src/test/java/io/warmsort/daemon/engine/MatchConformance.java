package io.warmsort.daemon.engine;

import static io.warmsort.daemon.job.DType.F32;
import static io.warmsort.daemon.job.DType.U8;
import static io.warmsort.daemon.job.Metric.DOT;
import static io.warmsort.daemon.job.Metric.HAMMING;
import static io.warmsort.daemon.job.Metric.L2;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.job.JobException;
import io.warmsort.daemon.job.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What every matching engine must do. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class MatchConformance {
    private static final float INF = Float.POSITIVE_INFINITY;
    private static final float[][] NO_ROWS = {};

    protected abstract MatchEngine engine();

    protected final MatchCase.Result verify(MatchCase job) {
        return MatchOracle.verify(engine(), job);
    }

    @Test
    void missingNeighboursAreMarked() {
        for (var job : List.of(
                new MatchCase(U8, L2, Rows.column(3), Rows.column(5)),
                new MatchCase(F32, L2, Rows.column(3.5f), Rows.column(5.5f)))) {
            var result = verify(job.ratio(0.1));
            assertThat(result.indices()).containsExactly(0, -1);
            assertThat(result.distances()).containsExactly(4, INF);
            assertThat(result.matches()).containsExactly(0, 0);
        }
        for (var job : List.of(
                new MatchCase(U8, DOT, Rows.column(3), NO_ROWS), new MatchCase(F32, L2, Rows.column(0.5f), NO_ROWS))) {
            var result = verify(job.crossCheck());
            assertThat(result.indices()).containsExactly(-1, -1);
            assertThat(result.distances()).containsExactly(INF, INF);
            assertThat(result.matches()).isEmpty();
        }
    }

    @Test
    void noQueriesGiveAnEmptyResult() {
        assertThat(verify(new MatchCase(U8, L2, NO_ROWS, Rows.column(1, 2)).crossCheck())
                        .matchCounts())
                .containsExactly(0);
        assertThat(verify(new MatchCase(F32, L2, NO_ROWS, NO_ROWS)).indices()).isEmpty();
        assertThat(verify(new MatchCase(F32, L2, NO_ROWS).pairs().ratio(0.8)).matchCounts())
                .isEmpty();
    }

    @Test
    void crossCheckKeepsOnlyMutualPairs() {
        assertThat(verify(new MatchCase(U8, L2, Rows.column(0, 3), Rows.column(1, 7)).crossCheck())
                        .matches())
                .containsExactly(0, 0);
    }

    @Test
    void hammingTiesGoToTheLowerIndex() {
        var result = verify(new MatchCase(U8, HAMMING, Rows.column(0), Rows.column(255, 3, 5)));
        assertThat(result.indices()).containsExactly(1, 2);
        assertThat(result.distances()).containsExactly(2, 2);
    }

    @ParameterizedTest
    @ValueSource(ints = {128, 130, 259, 1024})
    void rowsOfOnly0And255OverflowNothing(int width) {
        var random = new SplittableRandom(width);
        float[][] mixed = Rows.of(40, width, () -> 255 * random.nextInt(2));
        Arrays.fill(mixed[0], 0);
        Arrays.fill(mixed[1], 255);
        float[][] dark = Rows.of(3, width, () -> 0);
        float[][] bright = Rows.of(3, width, () -> 255);
        for (DType type : List.of(U8, F32)) {
            for (Metric metric : Metric.values()) {
                verify(new MatchCase(type, metric, mixed, dark, bright)
                        .pairs(new int[] {0, 0}, new int[] {0, 1}, new int[] {0, 2}));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 32, 61, 64, 129, 256})
    void anyWidthAtAnyAddress(int width) {
        var random = new SplittableRandom(width);
        float[][] queries = Rows.bytes(random, 37, width);
        float[][] train = Rows.bytes(random, 300, width);
        for (Metric metric : Metric.values()) {
            verify(new MatchCase(U8, metric, queries, train).storedFrom(width % 7));
        }
        verify(new MatchCase(F32, L2, Rows.normal(random, 37, width), Rows.normal(random, 300, width))
                .storedFrom(width % 7));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 15, 17, 127, 128, 129, 513, 1025, 4097, 9000})
    void anyCountOfRows(int rows) {
        var random = new SplittableRandom(rows);
        verify(new MatchCase(U8, L2, Rows.bytes(random, rows, 16), Rows.bytes(random, 33, 16)).crossCheck());
        verify(new MatchCase(F32, L2, Rows.normal(random, rows, 16), Rows.normal(random, 33, 16)).crossCheck());
    }

    @Test
    void threeHundredThousandRowsOnEitherSide() {
        var random = new SplittableRandom(1);
        float[][] many = Rows.bytes(random, 300_000, 8);
        float[][] few = {many[299_999], many[65_536], many[7], Rows.bytes(random, 1, 8)[0]};
        verify(new MatchCase(U8, L2, many, few).crossCheck());
        verify(new MatchCase(F32, L2, Rows.map(few, x -> x / 7), Rows.map(many, x -> x / 7)).crossCheck());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 5, 400})
    void duplicateRowsGoToTheLowerIndex(int distinct) {
        var random = new SplittableRandom(distinct);
        float[][] pool = Rows.bytes(random, distinct, 16);
        float[][] queries = Rows.draw(random, pool, 70);
        float[][] train = Rows.draw(random, pool, 5000);
        for (Metric metric : Metric.values()) {
            verify(new MatchCase(U8, metric, queries, train));
        }
        verify(new MatchCase(F32, L2, Rows.map(queries, x -> x / 3), Rows.map(train, x -> x / 3)).crossCheck());
    }

    @ParameterizedTest
    @CsvSource({"1e-7, false", "1e-7, true", "1e-4, false", "2e-3, false"})
    void nearTiesFallAsInTheReference(double spread, boolean fp64) {
        var random = new SplittableRandom(2);
        float[][] centres = Rows.rootSift(Rows.siftLike(random, 200));
        float[][] train = Rows.map(Rows.draw(random, centres, 900), x -> x * (1 + spread * random.nextGaussian()));
        float[][] queries = Rows.map(Rows.draw(random, centres, 150), x -> x + 0.01 * random.nextGaussian());
        verify(new MatchCase(F32, L2, queries, train).fp64(fp64));
    }

    @Test
    void sumsKeepTheReferencesOrder() {
        var random = new SplittableRandom(3);
        float[] values = Rows.normal(random, 1, 128)[0];
        // Every row is equally far from 0, but for rounding.
        var train = new float[128][128];
        for (int i = 0; i < 128 * 128; i++) {
            train[i / 128][i % 128] = values[(i / 128 + i) % 128];
        }
        verify(new MatchCase(F32, L2, new float[1][128], train));
        verify(new MatchCase(F32, L2, new float[1][128], train).fp64(true));
    }

    /** From subnormal components, through subnormal squares and f16's two ends, to sums that overflow. */
    @ParameterizedTest
    @ValueSource(doubles = {1e-42, 1e-23, 1e-21, 3e-20, 1e-15, 1e-5, 3e4, 1e7, 4e18, 5e37})
    void valuesOutsideTheRangeOfF16(double scale) {
        var random = new SplittableRandom(4);
        float[][] queries = Rows.map(Rows.normal(random, 40, 16), x -> x * scale);
        float[][] train = Rows.map(Rows.normal(random, 1200, 16), x -> x * scale);
        verify(new MatchCase(F32, L2, queries, train).ratio(0.95));
        verify(new MatchCase(F32, L2, queries, train).ratio(0.95).fp64(true));
    }

    @Test
    void oneOutlierLeavesEveryQueryToAFullScanOfManyRows() {
        var random = new SplittableRandom(5);
        float[][] train = Rows.normal(random, 9000, 1024);
        train[77][5] = 1e9f;
        verify(new MatchCase(F32, L2, new float[][] {train[8999], train[77], train[3]}, train));
    }

    @Test
    void oneFractionAmongWholeNumbersIsNotRoundedAway() {
        var random = new SplittableRandom(6);
        float[][] train = Rows.bytes(random, 700, 16);
        float[][] queries = Rows.draw(random, train, 20);
        queries[19] = train[650].clone();
        for (float odd : new float[] {0.25f, -1, 256, Float.MIN_VALUE, -0f}) {
            train[650][9] = odd;
            verify(new MatchCase(F32, L2, queries, train));
        }
    }

    @ParameterizedTest
    @ValueSource(floats = {Float.NaN, Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY})
    void aNonFiniteComponentIsAnErrorNamingItsRow(float bad) {
        var random = new SplittableRandom(7);
        for (float[][] train : List.of(Rows.bytes(random, 900, 16), Rows.normal(random, 900, 16))) {
            train[431][15] = bad;
            train[800][0] = bad;
            assertThatThrownBy(() -> new MatchCase(F32, L2, Rows.bytes(random, 5, 16), train)
                            .crossCheck()
                            .runOn(engine()))
                    .isInstanceOf(JobException.class)
                    .hasMessage("row 431 of set 1 holds a NaN or an infinity");
        }
    }

    /** These rows need no padding, so a scan on matrix units converts them itself. */
    @Test
    void smallPairsAreCheckedOnBothSides() {
        var random = new SplittableRandom(10);
        float[][] queries = Rows.bytes(random, 70, 32);
        float[][] train = Rows.bytes(random, 300, 32);
        verify(new MatchCase(F32, L2, queries, train).crossCheck());
        queries[69][31] = 0.5f;
        verify(new MatchCase(F32, L2, queries, train).crossCheck());
        queries[69][31] = Float.NaN;
        assertThatThrownBy(() -> new MatchCase(F32, L2, queries, train).runOn(engine()))
                .hasMessageStartingWith("row 69 of set 0");
        assertThatThrownBy(() -> new MatchCase(F32, DOT, train, queries).runOn(engine()))
                .hasMessageStartingWith("row 69 of set 1");
    }

    @Test
    void hammingAndDotRefuseFractions() {
        for (Metric metric : List.of(HAMMING, DOT)) {
            assertThatThrownBy(
                            () -> new MatchCase(F32, metric, Rows.column(1, 2, 2.5f), Rows.column(1)).runOn(engine()))
                    .isInstanceOf(JobException.class)
                    .hasMessageContaining("row 2 of set 0 holds a value that is not a whole number");
        }
    }

    @Test
    void theRatioTestIsStrictAndOfPlainDistances() {
        var l2 = new MatchCase(U8, L2, Rows.column(10), Rows.column(14, 2));
        assertThat(verify(l2.ratio(0.5)).matches()).isEmpty();
        assertThat(verify(l2.ratio(0.501)).matches()).containsExactly(0, 0);
        var hamming = new MatchCase(U8, HAMMING, Rows.column(0), Rows.column(15, 3));
        assertThat(verify(hamming.ratio(0.5)).matches()).isEmpty();
        assertThat(verify(hamming.ratio(0.501)).matches()).containsExactly(0, 1);
    }

    @Test
    void filtersOfABatchOfPairs() {
        var random = new SplittableRandom(8);
        float[][] scene = Rows.siftLike(random, 200);
        float[][][] sets = {
            scene, Rows.seenAgain(random, scene, 150), NO_ROWS, Rows.seenAgain(random, scene, 61), {scene[3]}
        };
        int[][] pairs = {{0, 1}, {2, 0}, {1, 3}, {3, 3}, {0, 2}, {3, 0}, {0, 4}, {0, 1}};
        float[][][] rooted = Arrays.stream(sets).map(Rows::rootSift).toArray(float[][][]::new);
        for (MatchCase job : List.of(
                new MatchCase(U8, L2, sets).ratio(0.8),
                new MatchCase(F32, L2, sets).ratio(0.8).crossCheck(),
                new MatchCase(F32, L2, rooted).ratio(0.8).crossCheck(),
                new MatchCase(U8, HAMMING, sets).ratio(0.9).crossCheck(),
                new MatchCase(U8, DOT, sets).crossCheck(),
                new MatchCase(U8, DOT, sets).ratio(0.95).maxAngle(0.4))) {
            assertThat(verify(job.pairs(pairs)).matchCounts().getFirst()).isBetween(10, 190);
        }
    }

    @Test
    void colmapNeedsBothDirectionsToPass() {
        float[][] queries = {{250, 250, 250, 250, 0}, {250, 250, 250, 249, 0}};
        float[][] train = {{250, 250, 250, 250, 0}, {0, 0, 0, 0, 255}};
        assertThat(verify(new MatchCase(U8, DOT, queries, train).ratio(0.8)).matches())
                .containsExactly(0, 0, 1, 0);
        assertThat(verify(new MatchCase(U8, DOT, queries, train).crossCheck()).matches())
                .isEmpty();
        assertThat(verify(new MatchCase(U8, DOT, Rows.column(0), Rows.column(9))
                                .ratio(2)
                                .maxAngle(2))
                        .matches())
                .isEmpty();
    }

    @Test
    void aCancelledJobLeavesTheEngineFitForTheNext() {
        var random = new SplittableRandom(9);
        float[][] rows = Rows.normal(random, 50, 16);
        var cancelled = new MatchCase(F32, L2, rows, rows).cancelledBy(() -> {
            throw new CancellationException();
        });
        assertThatThrownBy(() -> cancelled.runOn(engine())).isInstanceOf(CancellationException.class);
        verify(new MatchCase(F32, L2, rows, rows));
    }

    @Test
    void agreesWithTheGroundTruthOfBigann() throws IOException {
        float[][] base = vecs("bigann10k_base.bvecs", data -> Byte.toUnsignedInt(data.get()));
        float[][] queries = vecs("bigann10k_query.bvecs", data -> Byte.toUnsignedInt(data.get()));
        float[][] truth = vecs("bigann10k_groundtruth.ivecs", ByteBuffer::getInt);
        var result = verify(new MatchCase(U8, L2, queries, base));
        // The ground truth has its ties in any order, so its rows are compared by their distances.
        for (int i = 0; i < 2 * queries.length; i++) {
            float[] neighbour = base[(int) truth[i / 2][i % 2]];
            float distance = 0;
            for (int k = 0; k < neighbour.length; k++) {
                distance += (queries[i / 2][k] - neighbour[k]) * (queries[i / 2][k] - neighbour[k]);
            }
            assertThat(result.distances()[i]).isEqualTo(distance);
        }
        verify(new MatchCase(F32, L2, Rows.rootSift(queries), Rows.rootSift(base)));
    }

    @ParameterizedTest
    @CsvSource({"SIFT, F32, L2", "ORB, U8, HAMMING"})
    void agreesWithOpenCv(String detector, DType type, Metric metric) throws InterruptedException {
        var peer = OpenCvPeer.run(detector);
        assertThat(peer.mutual().length).isGreaterThan(100);
        var result = new MatchCase(type, metric, peer.queries(), peer.train())
                .crossCheck()
                .runOn(engine());
        for (int i = 0; i < 2 * peer.queries().length; i++) {
            float distance = result.distances()[i];
            assertThat(result.indices()[i]).isEqualTo((int) peer.neighbors()[i / 2][i % 2]);
            assertThat(metric == L2 ? (float) Math.sqrt(distance) : distance)
                    .isEqualTo(peer.neighbors()[i / 2][2 + i % 2]);
        }
        assertThat(result.matches())
                .isEqualTo(Arrays.stream(peer.mutual())
                        .flatMapToInt(match -> Arrays.stream(new int[] {(int) match[0], (int) match[1]}))
                        .toArray());
    }

    private static float[][] vecs(String name, ToDoubleFunction<ByteBuffer> component) throws IOException {
        Path file = Path.of(System.getProperty("warmsort.data", ""), "vecs", name);
        assumeTrue(Files.exists(file), "the public test data is absent: " + file);
        var data = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
        var rows = new ArrayList<float[]>();
        while (data.hasRemaining()) {
            rows.add(Rows.of(1, data.getInt(), () -> component.applyAsDouble(data))[0]);
        }
        return rows.toArray(float[][]::new);
    }
}

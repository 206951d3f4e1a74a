package io.warmsort.bench;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.warmsort.bench.sort.ArraysSort;
import io.warmsort.bench.sort.SortCell;
import io.warmsort.bench.sort.SortKind;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeyType;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BenchTest {
    private static final int REPEATS = 3;

    private final List<SortCell> cells =
            List.of(SortCell.of(SortKind.SORT, KeyType.U32, "uniform", Distribution.UNIFORM, Size.parse("1000"), 1));
    private final Arena arena = Arena.ofShared();
    private final Exchange exchange = Exchange.forCells(cells, arena);

    @AfterEach
    void freeMemory() {
        arena.close();
    }

    @Test
    void theRatioIsThePeersTimeOverOurs() {
        Report report = run(claiming(2, -1), claiming(5, -1));

        assertThat(report.failures()).isEmpty();
        assertThat(report.table()).contains("| 2.000    | 5.000 (2.50x) |");
        var peer = JsonParser.parseString(report.json())
                .getAsJsonObject()
                .getAsJsonArray("rows")
                .get(0)
                .getAsJsonObject()
                .getAsJsonObject("results")
                .getAsJsonObject("numpy");
        assertThat(peer.get("warmsort_speedup").getAsDouble()).isEqualTo(2.5);
        assertThat(peer.getAsJsonArray("runs_ms")).hasSize(REPEATS);
    }

    @Test
    void oneWrongResultAmongTheRepeatsCostsTheTime() {
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            Report report = run(claiming(2, repeat), claiming(5, -1));

            assertThat(report.failures()).singleElement().asString().contains("warmsort failed", "wrong result");
            assertThat(report.table()).contains("| FAILED   | 5.000 |");
        }
    }

    @Test
    void peersAreCheckedToo() {
        assertThat(run(claiming(2, -1), claiming(5, 1)).failures())
                .singleElement()
                .asString()
                .startsWith("numpy failed");
    }

    private Report run(Contender ours, Contender peer) {
        return new Bench(List.of(new Heat(cells.getFirst(), Set.of(Entrant.NUMPY))), Set.of(Timing.DEVICE), REPEATS, 1)
                .run(Map.of(Entrant.WARMSORT, ours, Entrant.NUMPY, peer), exchange, _ -> {});
    }

    /** Sorts, but reports a fixed time and loses a key in one repeat. */
    private Contender claiming(double milliseconds, int spoiledRepeat) {
        return new Contender() {
            private int repeat;

            @Override
            public String describe() {
                return "a test";
            }

            @Override
            public Optional<Trial> load(Cell cell, Timing timing) {
                return new ArraysSort(exchange).load(cell, Timing.HOST).map(honest -> new Trial() {
                    @Override
                    public double run() {
                        honest.run();
                        return milliseconds;
                    }

                    @Override
                    public void fetch() {
                        honest.fetch();
                        if (repeat++ == spoiledRepeat) {
                            exchange.output().segment().set(JAVA_INT, 0, 0);
                        }
                    }
                });
            }
        };
    }
}

package io.warmsort.bench.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.warmsort.bench.Cell;
import io.warmsort.bench.Entrant;
import io.warmsort.bench.Measurement;
import io.warmsort.bench.Report;
import io.warmsort.bench.Row;
import io.warmsort.bench.Timing;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.xml.sax.InputSource;

class ReportTest {
    private final List<Row> rows = new ArrayList<>(List.of(
            row("u32", "uniform", "2^28+12345", 2, 8),
            row("f32", "column:<a&b>", "2^24", 2, 1),
            row("u32", "anti-sample", "2^28+12345", 7, 1),
            row("u32", "normal", "10^6", 1, 3),
            row("u32", "normal", "10^7", 12, 36)));

    @Test
    void listsTheWorstRatioFirst() {
        assertThat(table().lines().skip(2).limit(5).map(line -> line.replaceAll(".*\\((.*)\\).*", "$1")))
                .containsExactly("0.14x", "0.50x", "3.00x", "3.00x", "4.00x");
    }

    @Test
    void sumsUpEachTargetOverItsOwnCells() {
        assertThat(table())
                .contains(
                        "sort, 32-bit keys, uniform, 2^28, times cub | >= 2.100 | 4.000 | holds",
                        "sort, 32-bit keys, geometric mean, times cub | >= 1.800 | 1.414 | MISSED | 2 cells",
                        "worst distribution, times cub | >= 1.000 | 0.5000 | MISSED | worst of 2: sort f32",
                        "time over uniform's | <= 3.000 | 3.500 | MISSED",
                        "ten times the keys, time | <= 11.00 | 12.00 | MISSED")
                .doesNotContain("64-bit");
    }

    @Test
    void aFailedCellFailsItsTargets() {
        rows.add(new Row(
                new Cell.Label("sort", "i32", "zipf", "2^24"),
                Timing.DEVICE,
                Entrant.JAVA,
                Measurement.failure("wrong"),
                Map.of()));

        assertThat(table()).contains("geometric mean, times cub | >= 1.800 | - | FAILED | in 1 of 3 cells");
    }

    @Test
    void theChartIsXmlWithADotForEachCell() throws Exception {
        var svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new InputSource(new StringReader(Chart.of(report()).orElseThrow())));

        int inTheLegend = 5;
        assertThat(svg.getElementsByTagName("circle").getLength()).isEqualTo(inTheLegend + 2);
        assertThat(svg.getDocumentElement().getTextContent()).contains("<a&b>");
    }

    @Test
    void aReportThatLacksAPartIsRefused() {
        for (String text :
                List.of("", "[1]", "{\"rows\": [{}]}", Json.of(report()).replace("peers", "others"))) {
            assertThatThrownBy(() -> Json.parse(text)).hasMessageContaining("not the whole JSON");
        }
    }

    @Test
    void aTimeThatIsNoNumberIsRefused() {
        String text = Json.of(report()).replaceFirst("(\"milliseconds\": \\[\\s*)[0-9.]+", "$1NaN");

        assertThatThrownBy(() -> Json.parse(text)).hasMessageContaining("not the whole JSON");
    }

    private Report report() {
        return new Report(1, Map.of(), Map.of(), rows, 0);
    }

    private String table() {
        return Tables.of(report()).replaceAll(" +", " ");
    }

    private static Row row(String type, String input, String size, double ours, double cubs) {
        return new Row(
                new Cell.Label("sort", type, input, size),
                Timing.DEVICE,
                Entrant.JAVA,
                new Measurement(List.of(ours), Map.of(), ""),
                Map.of(Entrant.CUB, new Measurement(List.of(cubs), Map.of(), "")));
    }
}

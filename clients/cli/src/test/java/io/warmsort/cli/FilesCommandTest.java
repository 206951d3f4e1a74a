package io.warmsort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.bench.Bench;
import io.warmsort.bench.Entrant;
import io.warmsort.bench.Exchange;
import io.warmsort.bench.Field;
import io.warmsort.bench.Heat;
import io.warmsort.bench.Report;
import io.warmsort.bench.Service;
import io.warmsort.bench.Size;
import io.warmsort.bench.Timing;
import io.warmsort.bench.text.TextCell;
import io.warmsort.client.Engine;
import io.warmsort.client.Warmsort;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files as people save them, through the launcher. */
class FilesCommandTest {
    private static final String TABLE = """
            \uFEFFStock, May;;\r
            ;;\r
            item;price;serial\r
            "nut; small";1,5;18446744073709551615\r
            bolt;;9007199254740993\r
            \r
            screw;-2,5e1;\r
            pin;1,25;0\r
            """;

    private static Path folder;
    private static Shell shell;

    @BeforeAll
    static void serve(@TempDir Path temporary) throws IOException {
        folder = temporary;
        Files.writeString(folder.resolve("stock.csv"), TABLE);
        shell = new Shell(folder).withoutDrivers().withDaemon();
    }

    @AfterAll
    static void stop() {
        shell.close();
    }

    @Test
    void emptyCellsSortAsNansAndCostNoDigit() throws Exception {
        assertThat(shell.output("""
                ./warmsort argsort - --column price <stock.csv | xargs
                ./warmsort sort stock.csv --column 3 --descending | xargs
                ./warmsort sort stock.csv --column price --nans first --values stock.csv --values-column serial --values-out v.txt | xargs
                xargs <v.txt
                """)).isEqualTo("""
                2 3 0 1
                18446744073709551615 9007199254740993 0 nan
                nan -25.0 1.25 1.5
                9007199254740993 nan 0 18446744073709551615
                """);
    }

    @Test
    void gapsReachABinaryFileAsFloatsOnlyWhereThatIsExact() throws Exception {
        shell.output("printf 'Sales 2024\\n3\\n\\n-1\\n' | ./warmsort sort - --header -o gaps.npy");

        assertThat(shell.numpy("print(repr(np.load('gaps.npy')))")).isEqualTo("array([-1.,  3., nan])\n");
        assertThat(failure("./warmsort sort stock.csv --column serial -o serials.npy"))
                .contains("serials.npy: the empty cells need f64, which would round");
    }

    @Test
    void aColumnNeverReplacesItsTable() throws Exception {
        assertThat(failure("./warmsort sort stock.csv --column price -o stock.csv"))
                .contains("would replace the input");
        assertThat(failure("printf 'a\\n1\\n' >one.csv; ./warmsort sort one.csv -o one.csv"))
                .contains("would replace the input");
        assertThat(Files.readString(folder.resolve("stock.csv"))).isEqualTo(TABLE);
        assertThat(shell.output("seq 2 -1 1 >bare.csv; ./warmsort sort bare.csv -o bare.csv; xargs <bare.csv"))
                .isEqualTo("1 2\n");
    }

    @Test
    void valuesNeverLoseTheirLeadingZeros() throws Exception {
        shell.output("printf 'zip,k\\n90210,3\\n00501,1\\n' >zips.csv");

        assertThat(failure(
                        "./warmsort sort zips.csv --column k --values zips.csv --values-column zip --values-out z.txt"))
                .contains("zips.csv: the value \"00501\" would lose its leading zeros");
    }

    @Test
    void stdinIsKnownByItsContent() throws Exception {
        assertThat(shell.output(
                        "printf '2,5\\r\\n1\\r\\n' | iconv -t UTF-16 | ./warmsort sort - --dtype f32 --decimal comma"))
                .isEqualTo("1.0\n2.5\n");
        assertThat(shell.output("seq 2 -1 1 | iconv -t UTF-16 | ./warmsort sort - --dtype i16"))
                .isEqualTo("1\n2\n");
        assertThat(failure("printf 'PAR1\\25\\4\\25\\0' | ./warmsort sort - --column price"))
                .isEqualTo("warmsort: stdin: Parquet files are not supported: use .npy or CSV\n");
    }

    @Test
    void ctrlCLeavesTheOldOutputAndNothingElse() throws Exception {
        // The command opens its output, and then waits for offsets that never come.
        assertThat(shell.numpy("""
                import glob, signal, subprocess, time
                open('keys.txt', 'w').write('2\\n1\\n')
                open('old.txt', 'w').write('old')
                job = subprocess.Popen('./warmsort sort keys.txt --segments - -o old.txt'.split(), stdin=subprocess.PIPE,
                                       preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
                while job.poll() is None and not glob.glob('.warmsort-*'):
                    time.sleep(0.02)
                job.send_signal(signal.SIGINT)
                print(job.wait(), open('old.txt').read(), glob.glob('.warmsort-*'))
                """)).isEqualTo("130 old []\n");
    }

    @Test
    void theBenchmarksTextCellsPassTheirChecks() throws Exception {
        List<Heat> heats = Stream.of(false, true)
                .map(floats -> new TextCell(floats, Size.parse("70000"), Engine.AUTO))
                .map(cell -> Heat.of(cell, Timing.FILE, 1, Entrant.CLI, Entrant.GNU_SORT, Entrant.GNU_SORT_TUNED))
                .toList();
        var patience = Duration.ofMinutes(3);
        try (var arena = Arena.ofShared();
                var client = Warmsort.connect("unix:" + shell.socket())) {
            var exchange = Exchange.forCells(heats.stream().map(Heat::cell).toList(), arena);
            var service = new Service(client, Optional.empty(), folder.resolve("warmsort"));
            try (var field = new Field(heats, exchange)) {
                Report report = new Bench(heats, 1, patience, patience)
                        .run(field.contenders(service, Engine.AUTO), exchange, _ -> {}, _ -> {});

                assertThat(report.failures()).isEmpty();
                assertThat(report.rows()).hasSize(2).allMatch(row -> row.peers().size() == 2);
            }
        }
    }

    private static String failure(String script) throws Exception {
        Shell.Result result = shell.run(script);
        assertThat(result.code()).as(script).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1);
        return result.err();
    }
}

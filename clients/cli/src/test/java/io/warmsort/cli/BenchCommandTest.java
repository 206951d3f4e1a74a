package io.warmsort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchCommandTest {
    private static Shell shell;

    @BeforeAll
    static void startDaemon(@TempDir Path folder) throws IOException {
        shell = new Shell(folder).withoutDrivers().withDaemon();
    }

    @AfterAll
    static void stopDaemon() {
        shell.close();
    }

    @Test
    void comparesWithThePeersThatAreThereAndNamesTheOthers() throws Exception {
        shell.numpy("np.save('column.npy', np.array([1.5, np.nan, -7], 'f4'))");
        shell.output("mkdir modules; echo 'raise ImportError(\"no GPU here\")' >modules/cupy.py");

        Shell.Result result = shell.run("""
                PATH=/usr/bin:$PATH PYTHONPATH=$PWD/modules ./warmsort bench --sizes 2^12+5 --types f32 --repeats 2 --seed 7 \
                  --distributions uniform --column column.npy --peers numpy,arrays-sort,cupy --json report.json
                """);

        assertThat(result.code()).as(result.err()).isZero();
        assertThat(result.out()).contains("cupy is absent: ImportError: no GPU here", "Seed 7.");
        assertThat(result.out().lines().filter(line -> line.matches("\\| sort .* host .*x\\).*x\\).*")))
                .hasSize(2);
        assertThat(shell.numpy("""
                        import json
                        row = json.load(open('report.json'))['rows'][-1]
                        print(row['type'], row['input'], row['size'], row['timing'], *row['results'])""")).isEqualTo("f32 column:column.npy 2^12+5 host warmsort numpy arrays-sort\n");
    }

    @ParameterizedTest
    @CsvSource({
        "argsort, 999, u64",
        "key-value, 999, u64",
        "rows, 9x99, f32",
        "segments, 999x99, f32",
        "topk, 9x99x5, f32",
        "match, 300x700, root-sift",
        "pairs, 7x300, pairs/s",
        "colmap, 7x300, slowest:"
    })
    void otherJobsPassTheirChecks(String job, String size, String mention) throws Exception {
        Shell.Result result = shell.run("./warmsort bench --peers none --repeats 1 --job " + job + " --sizes " + size);

        assertThat(result.code()).as(result.err()).isZero();
        assertThat(result.err()).contains(mention);
    }

    @Test
    void showsEachAlgorithmAtTheSizesThatItTakes(@TempDir Path folder) throws Exception {
        try (var withDrivers = new Shell(folder).withoutDaemon()) {
            Shell.Result result = withDrivers.run(
                    "./warmsort bench --job algorithms --types u32 --sizes 100,2000 --timing device --repeats 1");

            assertThat(result.code()).as(result.err()).isZero();
            assertThat(result.out())
                    .doesNotContain("absent")
                    .containsPattern("radix .* merge .* odd-even .* bubble .* cpu");
            assertThat(result.err()
                            .lines()
                            .filter(line -> line.contains("] sort"))
                            .map(line -> line.contains("bubble")))
                    .containsExactly(true, false);
        }
    }

    @ParameterizedTest
    @CsvSource({"--sizes 8x8, is not of the form KEYS", "--distributions gauss, log-normal"})
    void namesAWrongOption(String options, String complaint) throws Exception {
        Shell.Result result = shell.run("./warmsort bench " + options);

        assertThat(result.code()).isNotZero();
        assertThat(result.err()).startsWith("warmsort: ").contains(complaint);
    }
}

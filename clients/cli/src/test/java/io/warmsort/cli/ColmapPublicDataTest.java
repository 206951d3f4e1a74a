package io.warmsort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real photos' features, against what COLMAP itself made of them. */
class ColmapPublicDataTest {
    private static final String MATCHES = "'SELECT pair_id, rows, cols, hex(data) FROM matches ORDER BY pair_id'";

    @ParameterizedTest
    @CsvSource({"cpu, ''", "vulkan, --pairs pairs.txt"})
    void givesColmapsOwnMatchesWhichColmapThenVerifies(String engine, String pairs, @TempDir Path folder)
            throws Exception {
        try (var shell = new Shell(folder).withoutDaemon()) {
            shell.output("""
                    install -m 644 '%s' "it's ours?.db"
                    install -m 644 '%s' theirs.db
                    for a in 4 1 3 2; do for b in 1 2 3 4; do echo 0$a.jpg 0$b.jpg; done; done >pairs.txt
                    """.formatted(
                            PublicData.file("colmap/features-3.8.db"), PublicData.file("colmap/matched-3.13.db")));

            Shell.Result result = shell.run("./warmsort colmap it*.db --engine " + engine + " " + pairs);

            assertThat(result.code()).as(result.err()).isZero();
            assertThat(result.out()).startsWith("Pairs matched: 6, with 1560 matches.");
            String expected = shell.output("sqlite3 theirs.db " + MATCHES);
            assertThat(shell.output("sqlite3 it*.db " + MATCHES)).isEqualTo(expected);

            Shell.Result verified = shell.run(result.out().lines().toList().getLast());
            assertThat(verified.code()).as(verified.err()).isZero();
            assertThat(shell.output("sqlite3 it*.db 'SELECT count(*) FROM two_view_geometries WHERE rows >= 15'"))
                    .isEqualTo("6\n");
            assertThat(shell.output("sqlite3 it*.db " + MATCHES)).isEqualTo(expected);
        }
    }
}

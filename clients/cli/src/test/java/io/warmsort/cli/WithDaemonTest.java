package io.warmsort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher against a daemon on the default socket, with real drivers, and numpy as the oracle. */
class WithDaemonTest {
    private static Shell shell;

    @BeforeAll
    static void serve(@TempDir Path folder) throws IOException {
        shell = new Shell(folder).withDaemon();
    }

    @AfterAll
    static void stop() {
        shell.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"columns/quake_dmin.npy", "columns/zip_longitude.npy"})
    void realColumnsSortOnOpenCl(String name) throws Exception {
        String in = PublicData.file(name);
        Shell.Result result =
                shell.run("./warmsort sort '" + in + "' -o out.npy --engine opencl --algorithm radix --stats");

        assertThat(result.err()).contains("unix:" + shell.socket(), "opencl", "radix");
        assertThat(shell.numpy("print(np.load('out.npy').tobytes() == np.sort(np.load('" + in + "')).tobytes())"))
                .isEqualTo("True\n");
    }

    @Test
    void anArrayOfRowsIsRefused() throws Exception {
        shell.numpy("np.save('rows.npy', np.ones((2, 3)))");
        assertThat(shell.run("./warmsort sort rows.npy"))
                .isEqualTo(new Shell.Result(
                        1, "", "warmsort: rows.npy: its shape is [2, 3], and only flat arrays can be sorted\n"));
    }

    @Test
    void rawBinaryStreamsThroughPipes() throws Exception {
        shell.numpy("np.random.default_rng(1).normal(size=1_048_577).astype('f4').tofile('keys')");
        shell.output("cat keys | ./warmsort sort - --dtype float32 --descending -o sorted");

        assertThat(shell.numpy(
                        "print(np.array_equal(np.fromfile('sorted', 'f4'), np.sort(np.fromfile('keys', 'f4'))[::-1]))"))
                .isEqualTo("True\n");
    }
}

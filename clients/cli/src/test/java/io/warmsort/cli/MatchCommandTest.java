package io.warmsort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatchCommandTest {
    @AutoClose
    private Shell shell;

    @BeforeEach
    void openShell(@TempDir Path folder) throws IOException {
        shell = new Shell(folder).withoutDaemon();
    }

    @ParameterizedTest
    @ValueSource(strings = {"query.bvecs base.bvecs --engine vulkan", "query.fvecs base.bvecs"})
    void siftAgreesWithThePublishedNeighbors(String arguments) throws Exception {
        for (String name : new String[] {"query.bvecs", "base.bvecs", "groundtruth.ivecs"}) {
            shell.output("cp '" + PublicData.file("vecs/bigann10k_" + name) + "' " + name);
        }
        String load =
                "query, base = (np.fromfile(n + '.bvecs', 'u1').reshape(-1, 132)[:, 4:].astype('i8') for n in ('query', 'base'))\n";
        shell.numpy(load + "np.c_[np.full(100, 128, 'i4').view('f4'), query.astype('f4')].tofile('query.fvecs')");
        shell.output("./warmsort match " + arguments + " --ratio 0.9 -o out.npz");

        // The published list orders ties in any way, so compare distances.
        assertThat(shell.numpy(load + """
                        out = np.load('out.npz')
                        truth = np.fromfile('groundtruth.ivecs', 'i4').reshape(100, 101)[:, 1:3]
                        distance = lambda rows: ((query[:, None] - base[rows]) ** 2).sum(2).astype('f4')
                        best = distance(truth)
                        kept = np.flatnonzero(best[:, 0] < np.float32(0.9 ** 2) * best[:, 1])
                        print([(name, str(out[name].dtype)) for name in out], len(kept) > 0)
                        print(np.array_equal(out['distances'], best), np.array_equal(distance(out['indices']), best))
                        print(np.array_equal(out['matches'], np.c_[kept, out['indices'][kept, 0]]))
                        """))
                .isEqualTo(
                        "[('indices', 'int64'), ('distances', 'float32'), ('matches', 'int64')] True\nTrue True\nTrue\n");
    }

    @Test
    void textHasALineForEachQueryOrMatch() throws Exception {
        shell.numpy(
                "np.save('q.npy', [[0], [3]]); np.save('t.npy', [[1.0], [7.0]]); np.save('one.npy', np.uint8([[255]]))");

        assertThat(shell.output("./warmsort match q.npy t.npy --fp64")).isEqualTo("0 0 1.0 1 49.0\n1 0 4.0 1 16.0\n");
        assertThat(shell.output("./warmsort match q.npy t.npy --cross-check")).isEqualTo("0 0 1.0\n");
        assertThat(shell.output("./warmsort match q.npy one.npy --metric hamming"))
                .isEqualTo("0 0 8.0 -1 inf\n1 0 6.0 -1 inf\n");
    }

    @Test
    void badInputIsNamedAndNothingIsLost() throws Exception {
        shell.numpy("np.save('q.npy', np.float32([[0], [np.nan]]))");
        Shell.Result notFinite = shell.run("./warmsort match q.npy q.npy");
        assertThat(notFinite.code()).isEqualTo(1);
        assertThat(notFinite.err()).contains("row 1").hasLineCount(1);

        assertThat(shell.run("cp q.npy q; ./warmsort match q q.npy -o q").err()).contains("would replace the input");
        assertThat(shell.output("cmp q q.npy")).isEmpty();
    }
}

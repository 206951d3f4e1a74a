package io.warmsort.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** numpy writes each kind of file, and checks what comes back. The commands share this JVM, as there are many. */
class NumpyTypesTest {
    private static final String WRITE = """
            rng = np.random.default_rng(1)
            kinds = [order + code for order in '<>' for code in 'i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 ? m8[s]'.split()]
            kinds += [f'M8[{unit}]' for unit in 'Y M W D h 15m s ms us ns'.split()]
            arrays = [np.array(2.5), np.zeros(0, 'f4'), rng.integers(0, 1 << 30, 300_000).astype('>i4')]
            for kind in kinds:
                keys = rng.integers(-900, 900, 100).astype(kind)
                if keys.dtype.kind in 'fmM':
                    keys[7] = 'nan' if keys.dtype.kind == 'f' else 'NaT'
                arrays.append(keys)
            for i, keys in enumerate(arrays):
                with open(f'{i}.npy', 'wb') as file:
                    np.lib.format.write_array(file, keys, version=(1 + i % 3, 0))
                print(i)
            """;
    private static final String CHECK = """
            for i in range(COUNT):
                keys, out = np.load(f'{i}.npy'), np.load(f'{i}-out.npy')
                expected = np.sort(keys.astype(keys.dtype.newbyteorder('=')), axis=None)
                if (out.dtype, out.shape, out.tobytes()) != (keys.dtype, keys.shape, expected.astype(keys.dtype).tobytes()):
                    print('wrong .npy for', keys.dtype)
                lines = open(f'{i}-out.txt').read().split()
                if keys.dtype.kind in 'mb':
                    expected = ['NaT' if x != x else x.astype('i8') for x in expected]
                if lines != [str(x) for x in expected]:
                    print('wrong text for', keys.dtype, lines[:3])
            """;

    @Test
    void everyTypeSortsAsNumpyDoesAndKeepsItsType(@TempDir Path folder) throws Exception {
        try (Shell shell = new Shell(folder).withoutDrivers().withDaemon()) {
            List<String> names = shell.numpy(WRITE).lines().toList();
            for (String name : names) {
                for (String suffix : List.of("-out.npy", "-out.txt")) {
                    String in = folder.resolve(name + ".npy").toString();
                    String out = folder.resolve(name + suffix).toString();
                    assertThat(Main.run("sort", in, "-o", out, "--address", "unix:" + shell.socket()))
                            .isZero();
                }
            }
            assertThat(names).hasSize(39);
            assertThat(shell.numpy(CHECK.replace("COUNT", String.valueOf(names.size()))))
                    .isEmpty();
        }
    }
}

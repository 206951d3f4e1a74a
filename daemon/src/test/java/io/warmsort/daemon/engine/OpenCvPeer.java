package io.warmsort.daemon.engine;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * Descriptors that OpenCV found in two views of a scene, and what its BFMatcher made of them.
 *
 * @param neighbors for each query: two train rows, then their two plain distances
 * @param mutual the query and train row of each cross-checked match
 */
@SuppressWarnings("ArrayRecordComponent") // Only the components are compared.
record OpenCvPeer(float[][] queries, float[][] train, float[][] neighbors, float[][] mutual) {
    /** Debian's OpenCV belongs to Debian's Python, which is not always the first on the PATH. */
    private static final List<String> PYTHONS = List.of("/usr/bin/python3", "python3");

    static OpenCvPeer run(String detector) throws InterruptedException {
        try (var source = OpenCvPeer.class.getResourceAsStream("/opencv_peer.py")) {
            String script = new String(source.readAllBytes(), StandardCharsets.UTF_8);
            for (String python : PYTHONS) {
                var process = new ProcessBuilder("env", python, "-c", script, detector)
                        .redirectError(ProcessBuilder.Redirect.INHERIT)
                        .start();
                byte[] output = process.getInputStream().readAllBytes();
                if (process.waitFor() == 0) {
                    var data = new DataInputStream(new ByteArrayInputStream(output));
                    return new OpenCvPeer(table(data), table(data), table(data), table(data));
                }
            }
            throw new AssertionError("none of " + PYTHONS + " could run OpenCV; install python3-opencv");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static float[][] table(DataInputStream data) throws IOException {
        var table = new float[data.readInt()][data.readInt()];
        for (float[] row : table) {
            for (int i = 0; i < row.length; i++) {
                row[i] = data.readFloat();
            }
        }
        return table;
    }
}

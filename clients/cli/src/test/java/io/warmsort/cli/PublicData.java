package io.warmsort.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Third parties' files, which are kept outside the repository. */
public final class PublicData {
    private PublicData() {}

    /** Skips the test where the file is absent. */
    public static String file(String name) {
        Path path = Path.of(System.getProperty("warmsort.data"), name).normalize();
        assumeTrue(Files.exists(path), "the public test data has no " + name);
        return path.toString();
    }
}

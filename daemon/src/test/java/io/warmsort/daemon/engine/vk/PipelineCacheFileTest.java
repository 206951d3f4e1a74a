package io.warmsort.daemon.engine.vk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PipelineCacheFileTest {
    private static final byte[] CACHE = {1, 2, 3, 4, 5};

    @TempDir
    Path folder;

    @Test
    void whatWasWrittenComesBackUnlessItIsDamaged() throws IOException {
        var file = new PipelineCacheFile(folder.resolve("new", "cache"));
        file.write(CACHE);
        assertThat(file.read()).isEqualTo(CACHE);

        byte[] stored = Files.readAllBytes(file.path());
        stored[12] ^= 1;
        Files.write(file.path(), stored);
        assertThat(file.read()).isEmpty();
    }

    @Test
    void aPlaceThatCannotBeWrittenIsNoError() throws IOException {
        var file =
                new PipelineCacheFile(Files.createFile(folder.resolve("plain")).resolve("cache"));
        file.write(CACHE);
        assertThat(file.read()).isEmpty();
    }
}

package io.warmsort.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DefaultSocketsTest {
    private final List<Address.Unix> systemWide = DefaultSockets.candidates(Map.of());

    @TempDir
    Path runtime;

    private static List<Address.Unix> under(Object folder) {
        return DefaultSockets.candidates(Map.of("XDG_RUNTIME_DIR", folder.toString()));
    }

    @Test
    void theUsersFolderComesFirst() {
        assertThat(under(runtime))
                .startsWith(new Address.Unix(runtime.resolve("warmsort/warmsort.sock")))
                .containsAll(systemWide);
    }

    @ParameterizedTest
    @CsvSource({".,rwxrwxrwx", ".,rwxrwx---", "warmsort,rwx----wx"})
    void aFolderThatOthersCanWriteIsLeftOut(String folder, String mode) throws IOException {
        Files.setPosixFilePermissions(
                Files.createDirectories(runtime.resolve(folder)), PosixFilePermissions.fromString(mode));
        assertThat(under(runtime)).isEqualTo(systemWide);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ".", "/no/such/folder"})
    void anUnusableVariableIsIgnored(String value) {
        assertThat(under(value)).isEqualTo(systemWide);
    }
}

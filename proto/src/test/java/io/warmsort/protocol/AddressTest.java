package io.warmsort.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @ValueSource(strings = {"unix:/run/a b.sock", "unix:here.sock", "localhost:7", "127.0.0.1:0", "[::1]:65535"})
    void printsAsItWasWritten(String text) {
        assertThat(Address.parse(text)).hasToString(text);
    }

    @Test
    void readsTheUriFormThatGrpcUses() {
        assertThat(Address.parse("unix:///run/a.sock")).isEqualTo(new Address.Unix(Path.of("/run/a.sock")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "unix:", "/run/a.sock", "host", ":7", "host:65536", "host:x", "::1"})
    void saysHowToWriteOne(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Address.parse(text))
                .withMessageContaining("unix:PATH or HOST:PORT");
    }

    @Test
    void refusesAPathThatTheKernelWouldCut() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Address.parse("unix:/" + "a".repeat(107)))
                .withMessageContaining("107 bytes");
    }
}

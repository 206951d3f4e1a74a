package io.warmsort.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SizeTest {
    @Test
    void readsPowersSumsAndAxes() {
        assertThat(Size.parse("2^28+12345").counts()).containsExactly(268_447_801L);
        assertThat(Size.parse("2^10-1x10^6").counts()).containsExactly(1023L, 1_000_000L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "-5", "1-2", "1e6", "2^", "8x", "2^64", "99999999999999999999"})
    void namesASizeThatItCannotUse(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> Size.parse(text)).withMessageStartingWith("size " + text);
    }
}

package io.warmsort.bench.sort;

import static io.warmsort.bench.Entrant.CUB;
import static io.warmsort.bench.Entrant.NUMPY;
import static io.warmsort.bench.Entrant.WARMSORT;
import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.bench.Entrant;
import io.warmsort.workloads.KeyType;
import java.lang.foreign.MemorySegment;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SortJudgeTest {
    private static final int MINUS_ZERO = 0x80000000;
    private static final int ONE = 0x3f800000;
    private static final int NAN = 0x7fc00001;
    private static final int MINUS_NAN = 0xffc00000;

    private final SortJudge judge =
            new SortJudge(KeyType.F32, MemorySegment.ofArray(new int[] {ONE, MINUS_NAN, 0, NAN, MINUS_ZERO}));

    @Test
    void eachEntrantIsHeldToItsOwnOrder() {
        assertThat(whoMayReturn(MINUS_ZERO, 0, ONE, NAN, MINUS_NAN)).containsExactly(WARMSORT, NUMPY);
        assertThat(whoMayReturn(0, MINUS_ZERO, ONE, NAN, NAN)).containsExactly(NUMPY);
        assertThat(whoMayReturn(MINUS_NAN, 0, MINUS_ZERO, ONE, NAN)).containsExactly(CUB);
    }

    @Test
    void nobodyMayMisplaceOrLoseANumber() {
        assertThat(whoMayReturn(MINUS_ZERO, ONE, 0, NAN, MINUS_NAN)).isEmpty();
        assertThat(whoMayReturn(MINUS_ZERO, ONE, ONE, NAN, MINUS_NAN)).isEmpty();
        assertThat(whoMayReturn(MINUS_NAN, 0, 0, 0, NAN)).isEmpty();
    }

    private Stream<Entrant> whoMayReturn(int... bits) {
        return Stream.of(WARMSORT, CUB, NUMPY)
                .filter(maker ->
                        judge.fault(maker, MemorySegment.ofArray(bits.clone())).isEmpty());
    }
}

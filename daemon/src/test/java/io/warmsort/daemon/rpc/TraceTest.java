package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.ints;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sorted;
import static io.warmsort.workloads.KeyType.I32;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.grpc.Status.Code;
import io.warmsort.v1.Algorithm;
import io.warmsort.v1.Array;
import io.warmsort.v1.TraceRequest;
import io.warmsort.v1.TraceStep;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TraceTest extends DaemonFixture {
    private List<TraceStep> trace(Algorithm algorithm, Array.Builder keys) throws Exception {
        return client.stub
                .trace(TraceRequest.newBuilder()
                        .setKeys(keys)
                        .setAlgorithm(algorithm)
                        .build())
                .getStepsList();
    }

    private static String describe(TraceStep step) {
        return "%s %d: %d swaps, %s"
                .formatted(
                        step.getName(),
                        step.getSpan(),
                        step.getSwaps(),
                        step.getKeys().getLiteral().getIntsList());
    }

    @Test
    void bitonicShowsEveryState() throws Exception {
        startWithGpu();
        assertThat(trace(Algorithm.ALGORITHM_AUTO, ints(I32, 3, 2, 1)))
                .map(TraceTest::describe)
                .containsExactly(
                        "flip 2: 1 swaps, [2, 3, 1]", "flip 4: 1 swaps, [2, 1, 3]", "disperse 2: 1 swaps, [1, 2, 3]");
        assertThat(trace(Algorithm.ALGORITHM_BITONIC, ints(I32, 1))).isEmpty();
    }

    @Test
    void oddEvenStopsAfterAQuietRound() throws Exception {
        startWithGpu();
        assertThat(trace(Algorithm.ALGORITHM_ODD_EVEN, ints(I32, 1, 3, 2, 4, 5, 6)))
                .map(TraceStep::getSwaps)
                .containsExactly(0L, 1L, 0L, 0L);
    }

    @ParameterizedTest
    @EnumSource(names = {"ALGORITHM_BITONIC", "ALGORITHM_ODD_EVEN"})
    void theLastStateIsSorted(Algorithm algorithm) throws Exception {
        startWithGpu();
        for (int count : new int[] {2, 5, 16, 17, 512}) {
            ByteString keys = randomBytes(4 * count);
            assertThat(trace(algorithm, array(I32).setRaw(keys))
                            .getLast()
                            .getKeys()
                            .getRaw())
                    .isEqualTo(sorted(I32, false, keys));
        }
    }

    @Test
    void whatCannotBeTracedIsRefused() throws Exception {
        startWithoutGpu();
        invalid("algorithm", "not a sorting network", () -> trace(Algorithm.ALGORITHM_RADIX, ints(I32, 1)));
        invalid("keys.shape", "at most 512", () -> trace(Algorithm.ALGORITHM_AUTO, ints(I32, new long[513])));
        refused(
                Code.FAILED_PRECONDITION,
                "algorithm",
                "name the opencl engine",
                () -> trace(Algorithm.ALGORITHM_AUTO, ints(I32, 1)));
    }
}

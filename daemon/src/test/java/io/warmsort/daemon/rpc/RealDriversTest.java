package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.Requests.array;
import static io.warmsort.daemon.rpc.Requests.ints;
import static io.warmsort.daemon.rpc.Requests.randomBytes;
import static io.warmsort.daemon.rpc.Requests.sortOf;
import static io.warmsort.daemon.rpc.Requests.sorted;
import static io.warmsort.daemon.rpc.Requests.uints;
import static io.warmsort.workloads.KeyType.F32;
import static io.warmsort.workloads.KeyType.I64;
import static io.warmsort.workloads.KeyType.U32;
import static io.warmsort.workloads.KeyType.U8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.warmsort.daemon.Config;
import io.warmsort.daemon.Daemon;
import io.warmsort.v1.Algorithm;
import io.warmsort.v1.BufferKind;
import io.warmsort.v1.DType;
import io.warmsort.v1.Engine;
import io.warmsort.v1.MatchPairsRequest;
import io.warmsort.v1.PairBatch;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.RunResponse;
import io.warmsort.v1.TraceRequest;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The daemon as it is wired for users, on this host's own drivers. A cold PoCL takes long to compile. */
@Timeout(300)
class RealDriversTest extends DaemonFixture {
    private static final int DEVICE_MEMORY = 12 * MIB;

    @BeforeEach
    void startDaemon() throws IOException {
        daemon = Daemon.start(new Config(
                List.of(socket()), OptionalLong.of(DEVICE_MEMORY), OptionalLong.empty(), Config.Warmup.ON_DEMAND));
        client = connect();
    }

    @Test
    void openClSortsASliceInPlaceAndVulkanMatchesSetsInBlocks() throws Exception {
        int count = 100_001;
        ByteString data = randomBytes(4 * count + 3);
        var keys = client.upload(BufferKind.BUFFER_KIND_DEVICE, data);
        client.stub.sort(sortOf(array(F32, count).setBuffer(keys.at(3)))
                .setKeysOut(keys.at(3))
                .setEngine(Engine.ENGINE_OPENCL)
                .build());
        assertThat(client.read(keys, 0, data.size()))
                .isEqualTo(data.substring(0, 3).concat(sorted(F32, false, data.substring(3))));

        int width = 131;
        int sets = 1500;
        long[] offsets =
                LongStream.rangeClosed(0, sets).map(set -> 90 * set + set % 7).toArray();
        ByteString descriptors = randomBytes((int) offsets[sets] * width);
        assertThat(descriptors.size()).isGreaterThan(DEVICE_MEMORY);
        var request = MatchPairsRequest.newBuilder()
                .setDescriptors(array(U8, offsets[sets], width)
                        .setBuffer(client.upload(BufferKind.BUFFER_KIND_AUTO, descriptors)
                                .at(0)))
                .setSetOffsets(ints(I64, offsets))
                .setPairs(uints(U32, new Random(1).longs(2 * 200, 0, sets).toArray())
                        .addShape(200)
                        .addShape(2));
        assertThat(matchesByPair(request, Engine.ENGINE_VULKAN))
                .hasSize(200)
                .doesNotContainValue(ByteString.EMPTY)
                .isEqualTo(matchesByPair(request, Engine.ENGINE_CPU));
    }

    @Test
    void openClServesARaggedTopKAndATrace() throws Exception {
        var request = sortOf(array(F32).setRaw(randomBytes(4 * 20_000)))
                .setValues(array(U8, 20_000, 3).setRaw(randomBytes(3 * 20_000)))
                .setSegmentOffsets(ints(I64, 0, 7, 7, 20_000))
                .setIndexDtype(DType.DTYPE_I64)
                .setLimit(100);
        var onDevice = client.stub.sort(request.setEngine(Engine.ENGINE_OPENCL).build());
        var onHost = client.stub.sort(request.setEngine(Engine.ENGINE_CPU).build());
        assertThat(onDevice.getStats().getAlgorithm()).isEqualTo("radix");
        assertThat(onDevice.toBuilder().clearStats().build())
                .isEqualTo(onHost.toBuilder().clearStats().build());

        ByteString keys = randomBytes(4 * 21);
        for (Algorithm network : List.of(Algorithm.ALGORITHM_BITONIC, Algorithm.ALGORITHM_ODD_EVEN)) {
            var trace = client.stub.trace(TraceRequest.newBuilder()
                    .setKeys(array(F32).setRaw(keys))
                    .setDescending(true)
                    .setEngine(Engine.ENGINE_OPENCL)
                    .setAlgorithm(network)
                    .build());
            assertThat(trace.getStepsList().getLast().getKeys().getRaw()).isEqualTo(sorted(F32, true, keys));
        }
    }

    private Map<Long, ByteString> matchesByPair(MatchPairsRequest.Builder request, Engine engine) throws Exception {
        request.getOptionsBuilder().setCrossCheck(true).setEngine(engine);
        var reply = client.run(RunRequest.newBuilder().setMatchPairs(request));
        var chunks = reply.chunks().newInput();
        Map<Long, ByteString> matches = new HashMap<>();
        for (RunResponse message : reply.messages()) {
            PairBatch batch = message.getPairBatch();
            for (int i = 0; i < batch.getPairsCount(); i++) {
                matches.put(
                        batch.getPairs(i), ByteString.copyFrom(chunks.readNBytes((int) (8 * batch.getMatchCounts(i)))));
            }
        }
        return matches;
    }
}

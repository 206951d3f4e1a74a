package io.warmsort.bench.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.client.Array;
import io.warmsort.client.DeviceArray;
import io.warmsort.client.Engine;
import io.warmsort.client.Warmsort;
import io.warmsort.daemon.Config;
import io.warmsort.daemon.Daemon;
import io.warmsort.protocol.Address;
import io.warmsort.workloads.Hash;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeviceFingerprintTest {
    @Test
    void isTheHostsFingerprintAndSeesOneChangedKey(@TempDir Path folder) throws IOException {
        int[] keys = new SplittableRandom(1).ints((1 << 25) + 12_345).toArray();
        long expected = Hash.fingerprint(MemorySegment.ofArray(keys));
        var socket = new Address.Unix(folder.resolve("socket"));
        var config = Config.serving(List.of(socket), OptionalLong.empty(), OptionalLong.empty());
        try (Daemon _ = Daemon.start(config, List.of());
                Warmsort client = Warmsort.connect(socket);
                DeviceArray array = client.upload(Engine.CPU, Array.of(keys))) {
            assertThat(DeviceFingerprint.of(array, client)).hasValue(expected);

            int last = keys.length - 1;
            array.slice(last, keys.length).upload(Array.of(new int[] {~keys[last]}));

            assertThat(DeviceFingerprint.of(array, client).orElseThrow()).isNotEqualTo(expected);
        }
    }
}

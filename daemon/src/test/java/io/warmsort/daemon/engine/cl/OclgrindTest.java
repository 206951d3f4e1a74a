package io.warmsort.daemon.engine.cl;

import static org.assertj.core.api.Assertions.assertThat;

import io.warmsort.daemon.engine.SortChecks;
import io.warmsort.daemon.plan.RadixTuning;
import io.warmsort.ffi.opencl.ClBuffer;
import io.warmsort.ffi.opencl.ClContext;
import io.warmsort.ffi.opencl.ClKernel;
import io.warmsort.ffi.opencl.ClProgram;
import io.warmsort.ffi.opencl.ClQueue;
import io.warmsort.workloads.Distribution;
import io.warmsort.workloads.KeyType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the kernels in oclgrind, which only prints what it finds, and so needs a process of its own. */
@DisabledIfSystemProperty(named = TestDevice.GPU_PROPERTY, matches = "true", disabledReason = "uses a simulator")
class OclgrindTest {
    private static final String DRIVER = "/usr/lib/oclgrind/liboclgrind-rt-icd.so";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"U8", "I32", "F64"})
    void findsNothingInTheRadixSort(String type) throws Exception {
        assertThat(simulate(type)).isEmpty();
    }

    @Test
    void findsAPlantedRaceAndStrayWrite() throws Exception {
        assertThat(simulate("faulty")).contains("data race", "Invalid write");
    }

    private String simulate(String job) throws Exception {
        Files.writeString(folder.resolve("oclgrind.icd"), DRIVER);
        Path output = folder.resolve("output");
        var builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Simulated.class.getName(),
                        job)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().put("OCL_ICD_VENDORS", folder.toString());
        builder.environment().put("OCLGRIND_DATA_RACES", "1");
        builder.environment().put("OCLGRIND_UNIFORM_WRITES", "1");
        builder.environment().put("OCLGRIND_MAX_ERRORS", "10");
        Process process = builder.start();
        try {
            assertThat(process.waitFor(Duration.ofMinutes(8)))
                    .as("finished in time")
                    .isTrue();
            assertThat(process.exitValue()).as(Files.readString(output)).isZero();
            return Files.readString(output);
        } finally {
            process.destroyForcibly();
        }
    }

    static final class Simulated {
        private Simulated() {}

        public static void main(String[] arguments) {
            assertThat(TestDevice.device().name()).contains("Oclgrind");
            if (arguments[0].equals("faulty")) {
                runFaultyKernel();
            } else {
                sort(KeyType.valueOf(arguments[0]));
            }
        }

        private static void sort(KeyType type) {
            // The portable sizes, but aiming at such short leaves that a few thousand keys take every path.
            RadixTuning real = RadixTuning.portable(type.bytes());
            var tuning = new RadixTuning(
                    real.scatterThreads(),
                    real.scatterItems(),
                    real.countThreads(),
                    real.countItems(),
                    real.counterBits(),
                    real.leafThreads(),
                    48);
            var variant = new RadixVariant(type.bytes(), tuning, false);
            try (var engine = OpenClEngine.open(TestDevice.device(), List.of(List.of(variant)))) {
                for (var distribution : List.of(Distribution.UNIFORM, Distribution.AND_5)) {
                    SortChecks.assertSorts(
                            engine, type, true, SortChecks.keys(type, distribution, 20_001), "simulated");
                }
                // Enough of one key to fill a local counter.
                SortChecks.assertSorts(
                        engine, type, false, SortChecks.keys(type, Distribution.MOSTLY_ZEROS, 180_000), "simulated");
            }
        }

        private static void runFaultyKernel() {
            String source =
                    "kernel void faulty(global uint* a) { a[0] = get_global_id(0); a[1 + get_global_id(0)] = 0; }";
            try (var context = new ClContext(TestDevice.device());
                    var queue = new ClQueue(context, Duration.ofMinutes(1));
                    var program = ClProgram.build(context, source, "");
                    var kernel = new ClKernel(program, "faulty");
                    var buffer = new ClBuffer(context, 8)) {
                kernel.set(0, buffer);
                queue.launch(kernel, 1, 2).awaitAndClose();
            }
        }
    }
}

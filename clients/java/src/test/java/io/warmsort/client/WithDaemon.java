package io.warmsort.client;

import io.warmsort.daemon.Daemon;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** Gives a test class a client of its own daemon, on a socket whose name a URI would have to escape. */
abstract class WithDaemon {
    static Warmsort gpu;
    private static Daemon daemon;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        daemon = LocalDaemon.start(folder.resolve("a socket?#%.sock"));
        gpu = Warmsort.connect(daemon.addresses().getFirst().toString());
    }

    @AfterAll
    static void stop() {
        gpu.close();
        daemon.close();
    }
}

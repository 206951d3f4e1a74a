package io.warmsort.cli;

import io.warmsort.client.Engine;
import picocli.CommandLine.Option;

/** Which server and engine run a command's jobs. */
public final class ConnectionOptions extends AddressOption {
    @Option(
            names = "--engine",
            paramLabel = "NAME",
            description = "auto, opencl, vulkan or cpu. The default, auto, takes a real GPU where that wins.")
    private Engine engine = Engine.AUTO;

    public Engine engine() {
        return engine;
    }
}

package io.warmsort.cli;

import io.warmsort.client.Engine;
import io.warmsort.client.ServerInfo;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "devices",
        description = "Lists the devices that jobs can run on, and why an engine is missing.",
        footer = {"%nExample:", "  warmsort devices"})
final class DevicesCommand implements Callable<Integer> {
    @Mixin
    private AddressOption address = new AddressOption();

    @Override
    public Integer call() throws IOException {
        try (Link link = address.connect()) {
            ServerInfo info = link.client().info();
            System.out.println("server: " + link.client().address() + " (warmsort " + info.version() + ")");
            printRow("ENGINE", "KIND", "JOBS", "BUDGET", "IN USE", "DEVICE");
            for (ServerInfo.Device device : info.devices()) {
                printRow(
                        Converters.name(device.engine()),
                        kind(device),
                        jobs(device),
                        gibibytes(device.budgetBytes()),
                        gibibytes(device.usedBytes()),
                        device.name() + " (" + device.driver() + ")");
            }
            for (Engine engine : List.of(Engine.OPENCL, Engine.VULKAN)) {
                whyMissing(info, engine)
                        .ifPresent(
                                reason -> System.out.println(Converters.name(engine) + " is unavailable: " + reason));
            }
        }
        return 0;
    }

    private static Optional<String> whyMissing(ServerInfo info, Engine engine) {
        boolean present = info.devices().stream().anyMatch(device -> device.engine() == engine);
        return info.failures().stream()
                .filter(failure -> failure.engine() == engine)
                .map(ServerInfo.Failure::reason)
                .findFirst()
                .or(() -> present ? Optional.empty() : Optional.of("no installed driver lists a device"));
    }

    private static void printRow(String engine, String kind, String jobs, String budget, String used, String name) {
        System.out.printf("%-7s %-9s %-11s %10s %10s  %s%n", engine, kind, jobs, budget, used, name);
    }

    private static String kind(ServerInfo.Device device) {
        if (device.engine() == Engine.CPU) {
            return "cpu";
        }
        return device.gpu() ? "gpu" : "software";
    }

    private static String jobs(ServerInfo.Device device) {
        if (device.sorts() && device.matches()) {
            return "sort,match";
        }
        return device.sorts() ? "sort" : "match";
    }

    private static String gibibytes(long bytes) {
        return "%.2f GiB".formatted(bytes / (double) (1 << 30));
    }
}

package io.warmsort.daemon.rpc;

import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.job.JobStats;
import io.warmsort.daemon.schedule.Inventory;
import io.warmsort.v1.Device;
import io.warmsort.v1.Engine;
import io.warmsort.v1.EngineFailure;
import io.warmsort.v1.Info;
import io.warmsort.v1.Stats;
import io.warmsort.v1.Transport;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;

/** Encodes what the daemon says about jobs and about itself. */
final class Reports {
    private Reports() {}

    static Stats stats(JobStats stats) {
        return Stats.newBuilder()
                .setEngine(engine(stats.engine()))
                .setDevice(stats.device())
                .setAlgorithm(stats.algorithm())
                .setTransport(Transport.valueOf("TRANSPORT_" + stats.transport().name()))
                .setQueueTime(duration(stats.queueTime()))
                .setCopyTime(duration(stats.copyTime()))
                .setKernelTime(duration(stats.kernelTime()))
                .setReservedBytes(stats.reservedBytes())
                .build();
    }

    static Info info(Inventory inventory) {
        String version = Reports.class.getPackage().getImplementationVersion();
        var info = Info.newBuilder().setVersion(Objects.requireNonNullElse(version, "unpackaged"));
        for (Inventory.Entry device : inventory.devices()) {
            info.addDevices(Device.newBuilder()
                    .setEngine(engine(device.engine()))
                    .setName(device.name())
                    .setDriver(device.driver())
                    .setUuid(device.uuid().map(UUID::toString).orElse(""))
                    .setGpu(device.gpu())
                    .setSorts(device.sorts())
                    .setMatches(device.matches())
                    .setMemoryBytes(device.memoryBytes())
                    .setLargestBufferBytes(device.largestBufferBytes())
                    .setBudgetBytes(device.budgetBytes())
                    .setUsedBytes(device.usedBytes()));
        }
        inventory
                .failures()
                .forEach((kind, reason) -> info.addFailures(
                        EngineFailure.newBuilder().setEngine(engine(kind)).setReason(reason)));
        return info.build();
    }

    static com.google.protobuf.Duration duration(Duration time) {
        return com.google.protobuf.Duration.newBuilder()
                .setSeconds(time.toSeconds())
                .setNanos(time.toNanosPart())
                .build();
    }

    static Engine engine(EngineKind kind) {
        return Engine.valueOf("ENGINE_" + kind.name());
    }
}

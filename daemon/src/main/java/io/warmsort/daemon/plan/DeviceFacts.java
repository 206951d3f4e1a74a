package io.warmsort.daemon.plan;

import io.warmsort.daemon.job.EngineKind;
import java.util.Optional;
import java.util.UUID;

/**
 * One device, as one engine sees it.
 *
 * @param uuid equal for one GPU seen through two APIs; empty if the driver does not say
 * @param gpu false for the CPU engine and for software devices such as PoCL and lavapipe
 * @param largestBufferBytes the size of the largest single allocation
 */
public record DeviceFacts(
        EngineKind engine,
        String name,
        String driver,
        Optional<UUID> uuid,
        boolean gpu,
        long memoryBytes,
        long largestBufferBytes) {}

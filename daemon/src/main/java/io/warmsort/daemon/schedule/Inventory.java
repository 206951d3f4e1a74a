package io.warmsort.daemon.schedule;

import io.warmsort.daemon.engine.MatchEngine;
import io.warmsort.daemon.engine.SortEngine;
import io.warmsort.daemon.job.EngineKind;
import io.warmsort.daemon.memory.Budget;
import io.warmsort.daemon.plan.DeviceFacts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The devices that are warm.
 *
 * @param failures why an engine has no device, where its driver failed
 */
public record Inventory(List<Entry> devices, Map<EngineKind, String> failures) {
    public record Entry(
            EngineKind engine,
            String name,
            String driver,
            Optional<UUID> uuid,
            boolean gpu,
            boolean sorts,
            boolean matches,
            long memoryBytes,
            long largestBufferBytes,
            long budgetBytes,
            long usedBytes) {
        static Entry of(Device device) {
            DeviceFacts facts = device.facts();
            Budget budget = device.pool().budget();
            return new Entry(
                    facts.engine(),
                    facts.name(),
                    facts.driver(),
                    facts.uuid(),
                    facts.gpu(),
                    device.serves(SortEngine.class),
                    device.serves(MatchEngine.class),
                    facts.memoryBytes(),
                    facts.largestBufferBytes(),
                    budget.limit(),
                    budget.usedBytes());
        }
    }
}

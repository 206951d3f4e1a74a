package io.warmsort.client;

import java.util.List;

/**
 * What a server can run on.
 *
 * @param devices the CPU engine is among them
 * @param failures engines whose driver failed to load or to warm up
 */
public record ServerInfo(String version, List<Device> devices, List<Failure> failures) {
    /**
     * One device, as one engine sees it.
     *
     * @param gpu false for the CPU engine and for software devices, which {@link Engine#AUTO} never takes for a GPU
     * @param budgetBytes how much of its memory the server may use
     * @param usedBytes how much of the budget jobs and buffers hold now
     */
    public record Device(
            Engine engine,
            String name,
            String driver,
            boolean gpu,
            boolean sorts,
            boolean matches,
            long memoryBytes,
            long budgetBytes,
            long usedBytes) {}

    public record Failure(Engine engine, String reason) {}
}

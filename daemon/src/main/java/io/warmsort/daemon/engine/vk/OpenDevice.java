package io.warmsort.daemon.engine.vk;

import io.warmsort.ffi.vulkan.Buffer;
import io.warmsort.ffi.vulkan.Commands;
import io.warmsort.ffi.vulkan.Device;
import io.warmsort.ffi.vulkan.PhysicalDevice;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;

/** What an engine holds of a device from its start to its end. */
final class OpenDevice implements AutoCloseable {
    final PhysicalDevice.Facts facts;
    /** For the one job that runs at a time. */
    final Commands commands;

    final Kernels kernels;
    final long angles;
    private final Device device;
    private final Commands transfers;
    private final Deque<Runnable> closers = new ArrayDeque<>();

    OpenDevice(PhysicalDevice physical) {
        facts = physical.facts();
        try {
            device = new Device(physical);
            closers.push(device::close);
            transfers = new Commands(device);
            closers.push(transfers::close);
            commands = new Commands(device);
            closers.push(commands::close);
            kernels = new Kernels(device, PipelineCacheFile.of(facts.uuid()));
            closers.push(kernels::close);
            MemorySegment table = FilterPass.angleTable();
            VulkanStorage stored = allocate(table.byteSize());
            closers.push(stored::close);
            stored.write(0, table);
            angles = stored.address(0, table.byteSize());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    VulkanStorage allocate(long bytes) {
        return new VulkanStorage(Buffer.onDevice(device, bytes), transfers);
    }

    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}

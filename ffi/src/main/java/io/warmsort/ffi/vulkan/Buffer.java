package io.warmsort.ffi.vulkan;

import static io.warmsort.ffi.vulkan.Results.check;
import static org.lwjgl.util.vma.Vma.*;
import static org.lwjgl.vulkan.VK13.*;

import java.lang.foreign.MemorySegment;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.util.vma.VmaAllocationCreateInfo;
import org.lwjgl.util.vma.VmaAllocationInfo;
import org.lwjgl.vulkan.VkBufferCreateInfo;
import org.lwjgl.vulkan.VkBufferDeviceAddressInfo;

/** Memory that a device can reach. */
public final class Buffer implements AutoCloseable {
    private static final int ALIGNMENT = 256;
    private static final int TRANSFERS = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
    private static final int KERNELS = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;

    final long handle;
    private final Device device;
    private final long bytes;
    private final long allocation;
    private final long hostAddress;

    private Buffer(Device device, long bytes, int usage, int allocationFlags, int memoryFlags) {
        this.device = device;
        this.bytes = bytes;
        try (var stack = MemoryStack.stackPush()) {
            // In whole words, as kernels read those, and never empty, which Vulkan forbids.
            long size = Math.max(1, Math.ceilDiv(bytes, Integer.BYTES)) * Integer.BYTES;
            var info =
                    VkBufferCreateInfo.calloc(stack).sType$Default().size(size).usage(usage);
            var wanted = VmaAllocationCreateInfo.calloc(stack)
                    .usage(VMA_MEMORY_USAGE_AUTO)
                    .flags(allocationFlags)
                    .minAlignment(ALIGNMENT)
                    .requiredFlags(memoryFlags);
            var buffer = stack.mallocLong(1);
            var memory = stack.mallocPointer(1);
            var granted = VmaAllocationInfo.calloc(stack);
            check("vmaCreateBuffer", vmaCreateBuffer(device.allocator, info, wanted, buffer, memory, granted));
            handle = buffer.get(0);
            allocation = memory.get(0);
            hostAddress = granted.pMappedData();
        }
    }

    /** Memory on the device, whose address is a multiple of 256. */
    public static Buffer onDevice(Device device, long bytes) {
        return new Buffer(device, bytes, TRANSFERS | KERNELS, 0, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    }

    /** Memory for kernels that the host can write through {@link #mapped}. It is on the device where that can be. */
    public static Buffer hostWritable(Device device, long bytes) {
        int mapped = VMA_ALLOCATION_CREATE_MAPPED_BIT | VMA_ALLOCATION_CREATE_HOST_ACCESS_SEQUENTIAL_WRITE_BIT;
        return new Buffer(device, bytes, TRANSFERS | KERNELS, mapped, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    }

    static Buffer staging(Device device, long bytes) {
        int mapped = VMA_ALLOCATION_CREATE_MAPPED_BIT | VMA_ALLOCATION_CREATE_HOST_ACCESS_RANDOM_BIT;
        return new Buffer(device, bytes, TRANSFERS, mapped, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    }

    public long bytes() {
        return bytes;
    }

    /** Where kernels find it. */
    public long address() {
        try (var stack = MemoryStack.stackPush()) {
            return vkGetBufferDeviceAddress(
                    device.handle,
                    VkBufferDeviceAddressInfo.calloc(stack).sType$Default().buffer(handle));
        }
    }

    /** Only of memory that the host can write. The next submission sees what was written. */
    @SuppressWarnings("restricted")
    public MemorySegment mapped() {
        return MemorySegment.ofAddress(hostAddress).reinterpret(bytes);
    }

    @Override
    public void close() {
        device.release(() -> vmaDestroyBuffer(device.allocator, handle, allocation));
    }
}

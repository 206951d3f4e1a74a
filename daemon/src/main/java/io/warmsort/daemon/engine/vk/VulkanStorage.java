package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.memory.Storage;
import io.warmsort.ffi.vulkan.Buffer;
import io.warmsort.ffi.vulkan.Commands;
import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Device memory. All of an engine's storage takes turns at one set of transfer commands. */
final class VulkanStorage implements Storage {
    private final Buffer buffer;
    private final long address;
    private final Commands transfers;

    VulkanStorage(Buffer buffer, Commands transfers) {
        this.buffer = buffer;
        this.address = buffer.address();
        this.transfers = transfers;
    }

    Buffer buffer() {
        return buffer;
    }

    /** The address of a range, which kernels trust. */
    long address(long offset, long bytes) {
        return address + Objects.checkFromIndexSize(offset, bytes, bytes());
    }

    @Override
    public long bytes() {
        return buffer.bytes();
    }

    @Override
    public void write(long offset, MemorySegment source) {
        transfer(() -> transfers.upload(source, buffer, offset));
    }

    @Override
    public void read(long offset, MemorySegment target) {
        transfer(() -> transfers.download(buffer, offset, target));
    }

    @Override
    public void copyTo(long offset, Storage target, long targetOffset, long bytes) {
        transfer(() -> transfers.copy(buffer, offset, ((VulkanStorage) target).buffer, targetOffset, bytes));
    }

    @Override
    public void close() {
        buffer.close();
    }

    private void transfer(Runnable record) {
        synchronized (transfers) {
            try {
                record.run();
                transfers.submit();
            } finally {
                transfers.discard();
            }
        }
    }
}

package io.warmsort.client;

import io.grpc.Context;
import io.warmsort.v1.AllocateRequest;
import io.warmsort.v1.Buffer;
import io.warmsort.v1.BufferKind;
import io.warmsort.v1.BufferSlice;
import java.util.List;

/**
 * An array that stays on the server between jobs, until it or its client is closed. Jobs and copies that touch the
 * same elements at the same time are not ordered.
 */
public final class DeviceArray implements AutoCloseable {
    private final Transfers transfers;
    private final Layout layout;
    private final String buffer;
    private final long offset;
    private final Runnable release;

    private DeviceArray(Transfers transfers, Layout layout, String buffer, long offset, Runnable release) {
        this.transfers = transfers;
        this.layout = layout;
        this.buffer = buffer;
        this.offset = offset;
        this.release = release;
    }

    static DeviceArray allocate(
            Connection connection, Transfers transfers, Layout layout, BufferKind kind, Engine engine) {
        var request = AllocateRequest.newBuilder()
                .setSize(layout.byteSize())
                .setKind(kind)
                .setEngine(Messages.encode(engine))
                .build();
        // The buffer lives as long as its call, which must outlast any gRPC request that the caller is serving.
        Context.CancellableContext lease = Context.ROOT.withCancellation();
        Context previous = lease.attach();
        try {
            Buffer buffer = connection.call(stub -> stub.allocate(request).read());
            return new DeviceArray(transfers, layout, buffer.getId(), 0, lease::close);
        } catch (RuntimeException e) {
            lease.close();
            throw e;
        } finally {
            lease.detach(previous);
        }
    }

    public DType dtype() {
        return layout.dtype();
    }

    public long[] shape() {
        return layout.extents();
    }

    /** The number of elements, over all axes. */
    public long length() {
        return layout.length();
    }

    /** A view of the indices {@code from} up to {@code to} of the first axis. Closing a view frees nothing. */
    public DeviceArray slice(long from, long to) {
        return new DeviceArray(transfers, layout.rows(from, to), buffer, offset + layout.offsetOf(from), () -> {});
    }

    /** Replaces the contents with {@code source}, which has the same type and shape. */
    public void upload(Array source) {
        transfers.upload(List.of(pairWith(source, "source")));
    }

    /** A copy on the Java heap. */
    public Array fetch() {
        Array out = Array.allocate(layout);
        fetch(out);
        return out;
    }

    /** Copies the contents into {@code out}, which has the same type and shape. */
    public void fetch(Array out) {
        transfers.download(pairWith(out, "out"));
    }

    Transfers.Piece pairWith(Array local, String name) {
        layout.requireSame(local.layout(), name);
        return new Transfers.Piece(local, buffer, offset);
    }

    Layout layout() {
        return layout;
    }

    BufferSlice start() {
        return BufferSlice.newBuilder().setId(buffer).setOffset(offset).build();
    }

    io.warmsort.v1.Array message() {
        return Messages.encode(layout).setBuffer(start()).build();
    }

    /** Frees the memory, once the jobs that use it have finished. */
    @Override
    public void close() {
        release.run();
    }

    @Override
    public String toString() {
        return layout + " on the server";
    }
}

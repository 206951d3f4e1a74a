package io.warmsort.daemon.rpc;

import com.google.protobuf.ByteString;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusException;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.stub.BlockingClientCall;
import io.warmsort.protocol.Address;
import io.warmsort.protocol.Wire;
import io.warmsort.v1.AllocateRequest;
import io.warmsort.v1.Buffer;
import io.warmsort.v1.BufferKind;
import io.warmsort.v1.BufferRange;
import io.warmsort.v1.BufferSlice;
import io.warmsort.v1.Device;
import io.warmsort.v1.Engine;
import io.warmsort.v1.GetInfoRequest;
import io.warmsort.v1.Info;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.RunResponse;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.Stats;
import io.warmsort.v1.WarmsortGrpc;
import java.util.ArrayList;
import java.util.List;

/** One connection of a stock gRPC client, at its default limits. */
final class Client implements AutoCloseable {
    /** A buffer, which lives until it is closed. */
    record Held(String id, BlockingClientCall<?, Buffer> call) implements AutoCloseable {
        BufferSlice at(long offset) {
            return BufferSlice.newBuilder().setId(id).setOffset(offset).build();
        }

        BufferRange range(long offset, long length) {
            return BufferRange.newBuilder()
                    .setId(id)
                    .setOffset(offset)
                    .setLength(length)
                    .build();
        }

        @Override
        public void close() {
            call.cancel("freed", null);
        }
    }

    /** All that a call of Run sent back. */
    record Reply(List<RunResponse> messages) {
        ByteString chunks() {
            return ByteString.copyFrom(
                    messages.stream().map(RunResponse::getChunk).toList());
        }

        Stats stats() {
            return messages.getLast().getStats();
        }
    }

    final ManagedChannel channel;
    final WarmsortGrpc.WarmsortBlockingV2Stub stub;

    Client(Address address) {
        this(
                address instanceof Address.InProcess(var name)
                        ? InProcessChannelBuilder.forName(name).build()
                        : Grpc.newChannelBuilder(address.toString(), InsecureChannelCredentials.create())
                                .build());
    }

    Client(ManagedChannel channel) {
        this.channel = channel;
        stub = WarmsortGrpc.newBlockingV2Stub(channel);
    }

    /** Starts a call and sends its header and these arrays, but leaves it open. */
    BlockingClientCall<RunRequest, RunResponse> begin(RunRequest.Builder header, ByteString... arrays)
            throws Exception {
        var call = stub.run();
        call.write(header.build());
        for (ByteString array : arrays) {
            for (int offset = 0; offset < array.size(); offset += Wire.CHUNK_BYTES) {
                call.write(Requests.chunk(array.substring(offset, Math.min(array.size(), offset + Wire.CHUNK_BYTES))));
            }
        }
        return call;
    }

    Reply run(RunRequest.Builder header, ByteString... arrays) throws Exception {
        return finish(begin(header, arrays));
    }

    static Reply finish(BlockingClientCall<RunRequest, RunResponse> call) throws Exception {
        call.halfClose();
        return rest(call);
    }

    static Reply rest(BlockingClientCall<RunRequest, RunResponse> call) throws Exception {
        List<RunResponse> messages = new ArrayList<>();
        for (RunResponse message = call.read(); message != null; message = call.read()) {
            messages.add(message);
        }
        return new Reply(messages);
    }

    Reply sort(SortRequest.Builder request, ByteString keys) throws Exception {
        return run(RunRequest.newBuilder().setSort(request), keys);
    }

    Held allocate(AllocateRequest.Builder request) throws Exception {
        var call = stub.allocate(request.build());
        return new Held(call.read().getId(), call);
    }

    Held allocate(BufferKind kind, long size) throws Exception {
        return allocate(AllocateRequest.newBuilder().setKind(kind).setSize(size));
    }

    Held onDevice(Engine engine, long size) throws Exception {
        return allocate(AllocateRequest.newBuilder()
                .setKind(BufferKind.BUFFER_KIND_DEVICE)
                .setEngine(engine)
                .setSize(size));
    }

    Held upload(BufferKind kind, ByteString data) throws Exception {
        Held buffer = allocate(kind, data.size());
        write(buffer, 0, data);
        return buffer;
    }

    void write(Held buffer, long offset, ByteString data) throws Exception {
        run(RunRequest.newBuilder().setWrite(buffer.range(offset, data.size())), data);
    }

    ByteString read(Held buffer, long offset, long length) throws Exception {
        return run(RunRequest.newBuilder().setRead(buffer.range(offset, length)))
                .chunks();
    }

    Info info() throws StatusException {
        return stub.getInfo(GetInfoRequest.getDefaultInstance());
    }

    long usedBytes() throws StatusException {
        return info().getDevicesList().stream().mapToLong(Device::getUsedBytes).sum();
    }

    /** Drops the connection, with whatever calls it has. */
    @Override
    public void close() {
        channel.shutdownNow();
    }
}

package io.warmsort.client;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.warmsort.protocol.Address;
import io.warmsort.v1.BufferRange;
import io.warmsort.v1.RunRequest;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Copies arrays into and out of the server's buffers. Large copies use several connections, as one is CPU-bound. */
final class Transfers implements AutoCloseable {
    private static final int CONNECTIONS = 4;
    private static final long PIECE_BYTES = 16 << 20;

    /** Memory here, and where it starts in a buffer there. */
    record Piece(Array local, String buffer, long offset) {
        BufferRange.Builder range() {
            return BufferRange.newBuilder().setId(buffer).setOffset(offset).setLength(local.byteSize());
        }
    }

    private final Connection main;
    private final List<Connection> extra;
    private final ExecutorService threads = Executors.newCachedThreadPool(new ThreadFactoryBuilder()
            .setDaemon(true)
            .setNameFormat("warmsort-copy-%d")
            .build());

    Transfers(Connection main, Address address) {
        this.main = main;
        extra = Stream.generate(() -> new Connection(address))
                .limit(CONNECTIONS - 1)
                .toList();
    }

    void upload(List<Piece> pieces) {
        spread(pieces, (call, piece) -> call.send(RunRequest.newBuilder().setWrite(piece.range()), piece.local()));
    }

    void download(Piece whole) {
        spread(List.of(whole), (call, piece) -> {
            call.send(RunRequest.newBuilder().setRead(piece.range()));
            call.receive(piece.local().layout(), piece.local().filler());
        });
    }

    /** Returns only when no thread touches the caller's memory any more, also on failure. */
    private void spread(List<Piece> pieces, BiConsumer<RunCall, Piece> copy) {
        Queue<Piece> queue = cut(pieces);
        long bytes =
                pieces.stream().mapToLong(piece -> piece.local().byteSize()).sum();
        CompletableFuture<Void> others = CompletableFuture.allOf(extra.stream()
                .limit(bytes / PIECE_BYTES)
                .map(connection -> CompletableFuture.runAsync(() -> drain(queue, connection, copy), threads))
                .toArray(CompletableFuture<?>[]::new));
        try {
            drain(queue, main, copy);
        } finally {
            await(others);
        }
    }

    private static void await(CompletableFuture<Void> others) {
        try {
            others.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private static Queue<Piece> cut(List<Piece> pieces) {
        Queue<Piece> queue = new ConcurrentLinkedQueue<>();
        for (Piece piece : pieces) {
            Array flat = piece.local().flat();
            int width = flat.dtype().bytes();
            long step = PIECE_BYTES / width;
            for (long from = 0; from < flat.length(); from += step) {
                Array part = flat.slice(from, Math.min(from + step, flat.length()));
                queue.add(new Piece(part, piece.buffer(), piece.offset() + from * width));
            }
        }
        return queue;
    }

    private static void drain(Queue<Piece> queue, Connection connection, BiConsumer<RunCall, Piece> copy) {
        try {
            for (Piece piece = queue.poll(); piece != null; piece = queue.poll()) {
                try (var call = new RunCall(connection)) {
                    copy.accept(call, piece);
                    call.awaitSuccess();
                }
            }
        } finally {
            queue.clear();
        }
    }

    @Override
    public void close() {
        extra.forEach(Connection::close);
        threads.shutdown();
    }
}

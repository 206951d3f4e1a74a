package io.warmsort.daemon.rpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.warmsort.v1.Array;
import io.warmsort.v1.DType;
import io.warmsort.v1.Literal;
import io.warmsort.v1.RunRequest;
import io.warmsort.v1.SortRequest;
import io.warmsort.v1.Streamed;
import io.warmsort.workloads.KeyType;
import io.warmsort.workloads.SortOracle;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

/** Parts of requests, and the right answers to them. */
final class Requests {
    private Requests() {}

    static Array.Builder array(KeyType type, long... shape) {
        return Array.newBuilder()
                .setDtype(DType.valueOf("DTYPE_" + type.name()))
                .addAllShape(LongStream.of(shape).boxed().toList());
    }

    static Array.Builder streamed(KeyType type, long... shape) {
        return array(type, shape).setStreamed(Streamed.getDefaultInstance());
    }

    static Array.Builder ints(KeyType type, long... values) {
        return array(type)
                .setLiteral(Literal.newBuilder()
                        .addAllInts(LongStream.of(values).boxed().toList()));
    }

    static Array.Builder uints(KeyType type, long... values) {
        return array(type)
                .setLiteral(Literal.newBuilder()
                        .addAllUints(LongStream.of(values).boxed().toList()));
    }

    static Array.Builder floats(KeyType type, Double... values) {
        return array(type).setLiteral(Literal.newBuilder().addAllFloats(List.of(values)));
    }

    static SortRequest.Builder sortOf(Array.Builder keys) {
        return SortRequest.newBuilder().setKeys(keys);
    }

    static RunRequest chunk(ByteString bytes) {
        return RunRequest.newBuilder().setChunk(bytes).build();
    }

    static ByteString randomBytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return UnsafeByteOperations.unsafeWrap(bytes);
    }

    static ByteString zeros(int length) {
        return UnsafeByteOperations.unsafeWrap(new byte[length]);
    }

    static ByteString sorted(KeyType type, boolean descending, ByteString keys) {
        return ByteString.copyFrom(SortOracle.sorted(type, descending, MemorySegment.ofArray(keys.toByteArray()))
                .asByteBuffer());
    }
}

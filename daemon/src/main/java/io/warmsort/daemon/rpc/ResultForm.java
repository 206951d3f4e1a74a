package io.warmsort.daemon.rpc;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.warmsort.daemon.job.Result;
import io.warmsort.daemon.job.Slice;
import io.warmsort.v1.Array;
import io.warmsort.v1.BufferSlice;
import io.warmsort.v1.Streamed;
import java.lang.foreign.MemorySegment;

/** How a result travels when the caller gave no buffer for it. */
enum ResultForm {
    LITERAL,
    RAW,
    STREAMED;

    /** The form of a unary call's results. */
    static ResultForm inlineLike(Array firstInput) {
        return firstInput.hasLiteral() ? LITERAL : RAW;
    }

    Array encode(Result result) {
        var array = Array.newBuilder()
                .setDtype(io.warmsort.v1.DType.valueOf("DTYPE_" + result.type().name()))
                .addAllShape(result.shape());
        if (result.slice().isPresent()) {
            Slice slice = result.slice().get();
            return array.setBuffer(
                            BufferSlice.newBuilder().setId(slice.bufferId()).setOffset(slice.offset()))
                    .build();
        }
        Result.Contents contents = result.contents();
        switch (this) {
            case LITERAL -> array.setLiteral(Literals.encode(result.type(), read(contents, 0, contents.bytes())));
            case RAW -> array.setRaw(read(contents, 0, contents.bytes()));
            case STREAMED -> array.setStreamed(Streamed.getDefaultInstance());
        }
        return array.build();
    }

    /** Always into a new array: a client in this process receives the very same one. */
    static ByteString read(Result.Contents contents, long offset, long length) {
        byte[] bytes = new byte[Math.toIntExact(length)];
        contents.read(offset, MemorySegment.ofArray(bytes));
        return UnsafeByteOperations.unsafeWrap(bytes);
    }
}

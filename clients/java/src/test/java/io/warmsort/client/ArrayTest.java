package io.warmsort.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ArrayTest {
    @Test
    void buffersMayBeCutInsideAnElement() {
        byte[] bytes = {1, 0, 0, 0, 2, 1, 0, 0, -1, -1, -1, -1};
        Array array = Array.wrap(
                DType.I32, List.of(ByteBuffer.wrap(bytes, 0, 5), ByteBuffer.allocate(0), ByteBuffer.wrap(bytes, 5, 7)));
        assertThat(array.toIntArray()).containsExactly(1, 258, -1);

        array.write(4, ByteBuffer.wrap(new byte[] {7, 8, 0, 0}));
        assertThat(bytes).containsExactly(1, 0, 0, 0, 7, 8, 0, 0, -1, -1, -1, -1);
    }

    @Test
    void offsetsPassFourGibibytes() {
        List<ByteBuffer> parts = new ArrayList<>(Collections.nCopies(4096, ByteBuffer.allocate(1 << 20)));
        parts.add(ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(0, 5)
                .putLong(8, 6));
        Array array = Array.wrap(DType.U64, parts);

        assertThat(array.length()).isEqualTo((1L << 29) + 2);
        assertThat(array.slice((1L << 29) - 1, array.length()).toLongArray()).containsExactly(0, 5, 6);
    }

    @Test
    void viewsShareTheJavaArray() {
        float[] values = {1, 2, 3, 4, 5, 6};
        Array row = Array.of(values, 3, 2).slice(1, 2);
        Array.of(new float[] {8, 9}, 1, 2).copyTo(row);

        assertThat(row.shape()).containsExactly(1, 2);
        assertThat(values).containsExactly(1, 2, 8, 9, 5, 6);
        assertThat(row.as(DType.U32).toIntArray()).containsExactly(0x41000000, 0x41100000);
    }

    @Test
    void contradictionsAreNamed() {
        assertThatThrownBy(() -> Array.of(new int[5], 2, 3)).hasMessage("i32[2, 3] takes 24 bytes, but there are 20");
        assertThatThrownBy(() -> Array.wrap(DType.F64, ByteBuffer.allocate(9))).hasMessageContaining("there are 9");
        assertThatThrownBy(() -> Array.allocate(DType.I64, 1L << 40, 1L << 40)).hasMessageContaining("no array can");
        assertThatThrownBy(() -> Array.of(new int[1]).as(DType.U64)).hasMessageContaining("another width");
        assertThatThrownBy(() -> Array.of(new int[2]).toLongArray()).hasMessageContaining("i32 cannot be read as i64");
        assertThatThrownBy(() -> Array.of(new int[2]).toFloatArray()).hasMessageContaining("must be f32");
        assertThatThrownBy(() -> Array.of(new int[2]).slice(1, 3)).hasMessageContaining("rows 1 to 3");
        assertThatThrownBy(() -> Array.of(new int[2]).read(2, ByteBuffer.allocate(4)))
                .hasMessageContaining("not whole");
    }
}

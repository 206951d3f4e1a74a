package io.warmsort.daemon.engine.cl;

import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.plan.ItemFormat;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** Joins constants and files of cl/ into the text of one program. */
final class KernelSource {
    private final StringBuilder text = new StringBuilder();

    /** Starts with the layer that every algorithm stands on: items of one format. */
    KernelSource(ItemFormat format) {
        define("KEY_BITS", format.keyBytes() * Byte.SIZE);
        define("INDEXED", format.indexed() ? 1 : 0);
        define("CARRIED", format.carried() ? 1 : 0);
        for (DType.Kind kind : DType.Kind.values()) {
            define("KIND_" + kind.name(), kindCode(kind));
        }
        include("key.cl", "item.cl");
    }

    @SuppressWarnings("EnumOrdinal") // The kernels get their constants from this method too.
    static int kindCode(DType.Kind kind) {
        return kind.ordinal();
    }

    KernelSource define(String name, Object value) {
        return line("#define " + name + " " + value);
    }

    KernelSource include(String... files) {
        for (String file : files) {
            try (var in = Objects.requireNonNull(KernelSource.class.getResourceAsStream("/cl/" + file), file)) {
                line("#line 1 \"" + file + "\"").line(new String(in.readAllBytes(), StandardCharsets.UTF_8));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return this;
    }

    KernelSource line(String line) {
        text.append(line).append('\n');
        return this;
    }

    @Override
    public String toString() {
        return text.toString();
    }
}

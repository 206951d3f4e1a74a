package io.warmsort.ffi.opencl;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;

/** One installed driver. */
public final class ClPlatform {
    private static final long DEVICE_TYPE_ALL = 0xffffffffL;

    /** Apart, so that nothing is linked on a host without a loader. */
    private static final class Calls {
        static final ClFunction PLATFORMS = ClFunction.of("clGetPlatformIDs", JAVA_INT, ADDRESS, ADDRESS);
        static final ClFunction DEVICES =
                ClFunction.of("clGetDeviceIDs", ADDRESS, JAVA_LONG, JAVA_INT, ADDRESS, ADDRESS);
    }

    private final MemorySegment id;

    private ClPlatform(MemorySegment id) {
        this.id = id;
    }

    /** Empty on a host with no loader or no driver. Synchronized, as drivers start up unsafely on a first call. */
    public static synchronized List<ClPlatform> all() {
        return ClLoader.LIBRARY.isEmpty()
                ? List.of()
                : list(Calls.PLATFORMS, ClStatus.PLATFORM_NOT_FOUND, ClPlatform::new);
    }

    public List<ClDevice> devices() {
        return list(Calls.DEVICES, ClStatus.DEVICE_NOT_FOUND, device -> new ClDevice(id, device), id, DEVICE_TYPE_ALL);
    }

    private static <T> List<T> list(ClFunction lister, int none, Function<MemorySegment, T> wrap, Object... subject) {
        try (var arena = Arena.ofConfined()) {
            MemorySegment found = arena.allocate(JAVA_INT);
            int status = lister.status(ClFunction.append(subject, 0, NULL, found));
            int count = found.get(JAVA_INT, 0);
            if (status == none || (status == ClStatus.SUCCESS && count == 0)) {
                return List.of();
            }
            ClStatus.check(lister.toString(), status);
            MemorySegment ids = arena.allocate(ADDRESS, count);
            lister.call(ClFunction.append(subject, count, ids, NULL));
            return ids.elements(ADDRESS)
                    .map(id -> wrap.apply(id.get(ADDRESS, 0)))
                    .toList();
        }
    }
}

package io.warmsort.daemon.rpc;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.warmsort.ffi.opencl.ClInterposer;
import io.warmsort.ffi.vulkan.Instance;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.lwjgl.system.MemoryUtil;
import org.lwjgl.vulkan.VK;

/** Stands between this JVM and its real drivers: counts their calls and objects, and makes one call fail. */
@SuppressWarnings("restricted")
final class DriverCalls {
    /** Every call has at most ten arguments, all integers or pointers, and C ignores those too many. */
    private static final int ARGUMENTS = 10;

    private static final FunctionDescriptor ANY_CALL = FunctionDescriptor.of(
            JAVA_LONG, Collections.nCopies(ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new));
    private static final MethodHandle CALL =
            Linker.nativeLinker().downcallHandle(ANY_CALL).asSpreader(long[].class, ARGUMENTS);

    /** These return a handle, and their status through the argument with this number. */
    private static final Map<String, Integer> STATUS_ARGUMENT = Map.of(
            "clCreateContext", 5,
            "clCreateCommandQueue", 3,
            "clCreateBuffer", 4,
            "clCreateProgramWithSource", 4,
            "clCreateKernel", 2,
            "clEnqueueMapBuffer", 9);

    /** These give an event, if the argument with this number asks for one. */
    static final Map<String, Integer> EVENT_ARGUMENT = Map.of(
            "clEnqueueReadBuffer", 8,
            "clEnqueueWriteBuffer", 8,
            "clEnqueueCopyBuffer", 8,
            "clEnqueueFillBuffer", 8,
            "clEnqueueNDRangeKernel", 8,
            "clEnqueueMarkerWithWaitList", 3);

    private static final Pattern RETURNS_NOTHING = Pattern.compile(
            "vk(Cmd.*|Destroy.*|Free.*|Unmap.*|GetPhysicalDevice.*|GetDeviceQueue|GetBufferDeviceAddress|.*MemoryRequirements.*)");
    private static final Pattern MAKES =
            Pattern.compile("clCreate.*|clEnqueue.*|vkCreate(?!Instance).*|vkAllocateMemory");
    private static final Pattern ENDS = Pattern.compile("clRelease.*|vkDestroy(?!Instance).*|vkFreeMemory");

    private static final Map<String, MemorySegment> STUBS = new ConcurrentHashMap<>();
    private static final Map<String, Integer> COUNTS = new ConcurrentHashMap<>();
    private static final Map<String, Integer> LIVE_OBJECTS = new ConcurrentHashMap<>();

    /** The nth call of a function, from 1, returns the status. */
    record Fault(String function, int nth, int status) {
        static final Fault NONE = new Fault("", 0, 0);
    }

    private static volatile Fault fault = Fault.NONE;

    /** Told of each call that has returned. */
    static volatile BiConsumer<String, long[]> observer = (_, _) -> {};

    private DriverCalls() {}

    /** Before either driver is used. */
    static void install() {
        if (!STUBS.isEmpty()) {
            return;
        }
        ClInterposer.install(DriverCalls::stub);

        // The first instance loads the library, whose entry points LWJGL then fetches again through these stubs.
        SymbolLookup loader = SymbolLookup.libraryLookup("libvulkan.so.1", Arena.global());
        Instance.openValidated(_ -> {}).orElseThrow().close();
        VK.destroy();
        VK.create(name -> {
            String function = MemoryUtil.memASCII(MemoryUtil.memAddress(name));
            return loader.find(function)
                    .map(real -> stub(function, real).address())
                    .orElse(0L);
        });
    }

    /** Counts from zero again. */
    static void arm(Fault next) {
        fault = Fault.NONE;
        COUNTS.clear();
        fault = next;
    }

    /** Ends the fault, and tells how often each function that can fail was called since {@link #arm}. */
    static Map<String, Integer> disarm() {
        fault = Fault.NONE;
        return new TreeMap<>(COUNTS);
    }

    /** How many there are of each kind. */
    static Map<String, Integer> liveObjects() {
        return new TreeMap<>(LIVE_OBJECTS);
    }

    private static MemorySegment stub(String function, MemorySegment real) {
        if (RETURNS_NOTHING.matcher(function).matches()
                && !ENDS.matcher(function).matches()) {
            return real;
        }
        return STUBS.computeIfAbsent(function + real.address(), _ -> {
            try {
                MethodHandle intercept = MethodHandles.lookup()
                        .findStatic(
                                DriverCalls.class,
                                "intercept",
                                MethodType.methodType(long.class, String.class, MemorySegment.class, long[].class));
                return Linker.nativeLinker()
                        .upcallStub(
                                MethodHandles.insertArguments(intercept, 0, function, real)
                                        .asCollector(long[].class, ARGUMENTS),
                                ANY_CALL,
                                Arena.global());
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(function, e);
            }
        });
    }

    static long intercept(String function, MemorySegment real, long[] arguments) throws Throwable {
        if (function.endsWith("ProcAddr")) {
            long found = (long) CALL.invokeExact(real, arguments);
            return found == 0
                    ? 0
                    : stub(MemoryUtil.memASCII(arguments[1]), MemorySegment.ofAddress(found))
                            .address();
        }
        Fault planned = fault;
        boolean fails = isFallible(function)
                && COUNTS.merge(function, 1, Integer::sum) == planned.nth()
                && function.equals(planned.function());
        if (ENDS.matcher(function).matches()) {
            // It frees the object even so: that leak would be the driver's.
            long status = (long) CALL.invokeExact(real, arguments);
            if (function.startsWith("cl") || function.equals("vkDestroyDevice") || arguments[1] != 0) {
                count(function, -1);
            }
            return fails ? planned.status() : status;
        }
        Integer statusAt = STATUS_ARGUMENT.get(function);
        if (fails && statusAt != null) {
            MemorySegment.ofAddress(arguments[statusAt])
                    .reinterpret(Integer.BYTES)
                    .set(JAVA_INT, 0, planned.status());
            return 0;
        }
        if (fails) {
            return planned.status();
        }
        long result = (long) CALL.invokeExact(real, arguments);
        boolean succeeded = statusAt == null ? (int) result == 0 : result != 0;
        boolean wanted = !EVENT_ARGUMENT.containsKey(function) || arguments[EVENT_ARGUMENT.get(function)] != 0;
        if (succeeded && wanted && MAKES.matcher(function).matches()) {
            count(function, 1);
        }
        observer.accept(function, arguments);
        return result;
    }

    private static void count(String function, int change) {
        String kind = function.replaceFirst("^clEnqueue.*", "clEvent")
                .replaceFirst("^clCreateBuffer", "clMemObject")
                .replaceFirst("ComputePipelines", "Pipeline")
                .replaceAll("Create|Allocate|Release|Destroy|Free|WithSource", "");
        LIVE_OBJECTS.merge(kind, change, (before, more) -> before + more == 0 ? null : before + more);
    }

    /** The watch's probes are no part of a job. */
    private static boolean isFallible(String function) {
        return !RETURNS_NOTHING.matcher(function).matches()
                && !Thread.currentThread().getName().equals("warmsort-watch");
    }
}

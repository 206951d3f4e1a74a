package io.warmsort.daemon.rpc;

import static io.warmsort.daemon.rpc.DriverCalls.EVENT_ARGUMENT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** Follows calls to OpenCL, and notes commands that reach a buffer before those of another queue have been waited for. */
@SuppressWarnings("restricted")
final class QueueWatch implements BiConsumer<String, long[]> {
    private record Command(String function, long queue, long event, Set<Long> buffers) {}

    private final List<Command> running = new ArrayList<>();
    private final Map<Long, Map<Integer, Long>> kernelArguments = new HashMap<>();
    private final Set<Long> queues = new HashSet<>();
    private final Set<String> clashes = new TreeSet<>();

    @Override
    public synchronized void accept(String function, long[] arguments) {
        if (function.equals("clSetKernelArg") && arguments[2] == Long.BYTES && arguments[3] != 0) {
            argumentsOf(arguments[0]).put((int) arguments[1], longAt(arguments[3]));
        } else if (function.equals("clWaitForEvents")) {
            finish(longAt(arguments[1]));
        } else if (EVENT_ARGUMENT.containsKey(function)) {
            long event = arguments[EVENT_ARGUMENT.get(function)];
            start(new Command(function, arguments[0], event == 0 ? 0 : longAt(event), buffersOf(function, arguments)));
        }
    }

    synchronized Set<String> clashes() {
        return Set.copyOf(clashes);
    }

    synchronized int queues() {
        return queues.size();
    }

    private Set<Long> buffersOf(String function, long[] arguments) {
        return switch (function) {
            case "clEnqueueMarkerWithWaitList" -> Set.of();
            case "clEnqueueNDRangeKernel" ->
                Set.copyOf(argumentsOf(arguments[1]).values());
            case "clEnqueueCopyBuffer" -> Set.copyOf(List.of(arguments[1], arguments[2]));
            default -> Set.of(arguments[1]);
        };
    }

    private void start(Command command) {
        running.stream()
                .filter(other -> other.queue != command.queue && !Collections.disjoint(other.buffers, command.buffers))
                .forEach(other -> clashes.add(command.function + " beside " + other.function));
        running.add(command);
        queues.add(command.queue);
    }

    /** Queues are in order, so the earlier commands of this one's are complete too. */
    private void finish(long event) {
        running.reversed().stream()
                .filter(command -> command.event == event)
                .findFirst()
                .ifPresent(last -> running.subList(0, running.lastIndexOf(last) + 1)
                        .removeIf(command -> command.queue == last.queue));
    }

    private Map<Integer, Long> argumentsOf(long kernel) {
        return kernelArguments.computeIfAbsent(kernel, _ -> new HashMap<>());
    }

    private static long longAt(long address) {
        return MemorySegment.ofAddress(address).reinterpret(Long.BYTES).get(JAVA_LONG, 0);
    }
}

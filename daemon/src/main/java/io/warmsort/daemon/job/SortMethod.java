package io.warmsort.daemon.job;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * How the caller wants a sort done. What is empty is left to the planner.
 *
 * @param groupSize the bitonic sort's work-group size
 * @param stepwise whether Vulkan's bitonic sort is to make one dispatch a step
 */
public record SortMethod(
        Optional<EngineKind> engine, Optional<Algorithm> algorithm, OptionalInt groupSize, boolean stepwise) {
    public SortMethod {
        if (engine.isPresent()
                && algorithm.isPresent()
                && !algorithm.get().engines().contains(engine.get())) {
            String able = algorithm.get().engines().stream()
                    .sorted()
                    .map(String::valueOf)
                    .collect(Collectors.joining(" or "));
            throw JobException.invalid(
                    "algorithm",
                    "the %s algorithm runs on the %s engine, but the engine is %s"
                            .formatted(algorithm.get(), able, engine.get()));
        }
        boolean bitonic = algorithm.equals(Optional.of(Algorithm.BITONIC));
        if (groupSize.isPresent() && !bitonic) {
            throw JobException.invalid("work_group_size", "work_group_size needs the bitonic algorithm to be named");
        }
        if (groupSize.isPresent() && (groupSize.getAsInt() < 0 || Integer.bitCount(groupSize.getAsInt()) != 1)) {
            throw JobException.invalid(
                    "work_group_size",
                    "work_group_size is %s, but must be a power of two that the device allows"
                            .formatted(Integer.toUnsignedString(groupSize.getAsInt())));
        }
        if (stepwise && !(bitonic && engine.orElse(EngineKind.VULKAN) == EngineKind.VULKAN)) {
            throw JobException.invalid("stepwise", "stepwise needs the bitonic algorithm on the vulkan engine");
        }
    }

    /** The engines that can sort in this way. */
    public Set<EngineKind> ableEngines() {
        return stepwise
                ? Set.of(EngineKind.VULKAN)
                : algorithm.map(Algorithm::engines).orElse(Set.of(EngineKind.values()));
    }
}

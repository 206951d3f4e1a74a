package io.warmsort.bench.sort;

import io.warmsort.bench.Cell;
import io.warmsort.bench.Entrant;
import io.warmsort.workloads.LinearCheck;
import io.warmsort.workloads.SortTask;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Checks a job with indices or values in linear time. Peers may order ties as they like, and NaNs by their own rule. */
record StableSortJudge(SortTask task, SortTask.Input input) implements Cell.Judge {
    @Override
    public Optional<String> fault(Entrant maker, MemorySegment result) {
        SortTask.Output output = task.outputIn(result);
        if (maker.isOurs()) {
            return LinearCheck.fault(task, input, output);
        }
        // To peers a NaN is the largest key.
        SortTask theirs = task.nansFirst(task.isDescending());
        if (!maker.isCub() || !task.type().isFloat()) {
            return LinearCheck.faultButForTies(theirs, input, output);
        }
        try (var arena = Arena.ofShared()) {
            MemorySegment keys = arena.allocate(input.keys().byteSize());
            Keys.makeAlike(maker, task.type(), input.keys(), keys);
            Keys.makeAlike(maker, task.type(), output.keys(), output.keys());
            return LinearCheck.faultButForTies(theirs, new SortTask.Input(keys, input.values()), output);
        }
    }
}

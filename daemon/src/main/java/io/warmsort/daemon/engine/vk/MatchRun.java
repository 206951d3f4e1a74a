package io.warmsort.daemon.engine.vk;

import static io.warmsort.daemon.engine.MatchEngine.RESULT_BYTES;

import io.warmsort.daemon.engine.MatchEngine.Output;
import io.warmsort.daemon.job.DType;
import io.warmsort.daemon.plan.MatchPlan;
import io.warmsort.daemon.plan.MatchPlan.Search;
import io.warmsort.ffi.vulkan.Commands;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** Matches a batch of pairs in one form. A small job is a single submission, with nothing decided between kernels. */
final class MatchRun {
    private final Workspace work;
    private final MatchPlan plan;
    private final Commands commands;
    private final OpenDevice device;
    private final Output output;
    private final Status status;

    MatchRun(Workspace work, Output output) {
        this.work = work;
        this.plan = work.plan();
        this.commands = work.device().commands;
        this.device = work.device();
        this.output = output;
        this.status = new Status(plan);
    }

    /** Finds the neighbours and filters them, unless a row does not fit the form. */
    Optional<Status.Rejection> search() {
        device.tallies.mapped().asSlice(0, status.tallies().byteSize()).fill((byte) 0);
        if (!plan.scan().shape().direct()) {
            new PreparePass(work).run();
            if (work.spec().type() == DType.F32 && plan.waves().size() > 1) {
                fetch(false);
                if (status.firstRejection().isPresent()) {
                    return status.firstRejection();
                }
            }
        }

        var scan = new ScanPass(work);
        var gather = new GatherPass(work);
        for (int wave = 0; wave < plan.waves().size(); wave++) {
            if (wave > 0) {
                work.pacer().barrier();
            }
            scan.run(plan.waves().get(wave));
            gather.run(plan.waves().get(wave));
        }
        filterAndFetch();
        if (status.firstRejection().isPresent()) {
            return status.firstRejection();
        }

        List<Search> unsettled = plan.searches().stream()
                .filter(search -> status.overflowed(search) > 0)
                .toList();
        if (!unsettled.isEmpty()) {
            unsettled.forEach(search -> gather.scanInFull(search, status.overflowed(search)));
            filterAndFetch();
        }
        return Optional.empty();
    }

    /** Brings the matches to the host after a search, and counts those of each pair. */
    List<Integer> fetchMatches() {
        if (work.spec().filter().isEmpty()) {
            return List.of();
        }
        List<Integer> counts = status.matchCounts();
        download(
                plan.matches(),
                output.matches(),
                counts.stream().mapToLong(Integer::longValue).sum());
        work.pacer().submit();
        return counts;
    }

    private void filterAndFetch() {
        work.spec().filter().ifPresent(filter -> new FilterPass(work, filter).run());
        fetch(true);
    }

    private void fetch(boolean withNeighbors) {
        commands.stopClock();
        commands.fullBarrier();
        commands.download(device.tallies, 0, status.tallies());
        commands.download(work.scratch().buffer(), plan.blockCounts(), status.blockCounts());
        if (withNeighbors && output.neighbors().isPresent() && !plan.forward().isEmpty()) {
            long queries = plan.forward().stream()
                    .mapToLong(search -> search.query().count())
                    .sum();
            Search first = plan.forward().getFirst();
            download(first.indices(), output.neighbors().get().indices(), queries);
            download(first.distances(), output.neighbors().get().distances(), queries);
        }
        work.pacer().submit();
    }

    private void download(long offset, MemorySegment target, long results) {
        commands.download(work.scratch().buffer(), offset, target.asSlice(0, results * RESULT_BYTES));
    }
}

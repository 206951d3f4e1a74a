package io.warmsort.daemon.engine.vk;

import io.warmsort.daemon.job.MatchFilter;
import io.warmsort.daemon.plan.MatchPlan;
import io.warmsort.daemon.plan.MatchPlan.Search;
import io.warmsort.daemon.plan.Waves;
import io.warmsort.ffi.vulkan.Arguments;
import java.lang.foreign.MemorySegment;

/** Applies the ratio test and the cross-check, and packs the matches of all pairs end to end. */
record FilterPass(Workspace work, MatchFilter filter) {
    /** A filter as the kernel takes it. */
    private record Rule(int kind, float ratio, float maxAngle) {}

    /** COLMAP's angle for every product. */
    static MemorySegment angleTable() {
        var angles = new float[MatchFilter.Colmap.UNIT_PRODUCT + 1];
        for (int product = 0; product < angles.length; product++) {
            angles[product] = MatchFilter.Colmap.angle((float) product);
        }
        return MemorySegment.ofArray(angles);
    }

    void run() {
        pass(false);
        pass(true);
    }

    private void pass(boolean writing) {
        work.pacer().barrier();
        MatchPlan plan = work.plan();
        int firstBlock = 0;
        for (int pair = 0; pair < plan.forward().size(); pair++) {
            Search search = plan.forward().get(pair);
            Search back = filter.crossCheck() ? plan.reverse().get(pair) : search;
            filterPair(search, back, firstBlock, writing);
            firstBlock += plan.filterBlocks(search.query().count());
        }
    }

    private void filterPair(Search search, Search back, int firstBlock, boolean writing) {
        var kernel = work.kernel("top2/filter", work.threads(), MatchPlan.FILTER_OWN_QUERIES);
        int blockQueries = work.threads() * MatchPlan.FILTER_OWN_QUERIES;
        int blocks = work.plan().filterBlocks(search.query().count());
        long groupWork = (32L * blockQueries + firstBlock + blocks) * Waves.UNTILED_COST;
        int step = work.pacer().mostGroups(groupWork);
        Rule rule = rule();
        for (int block = 0; block < blocks; block += step) {
            var arguments = new Arguments()
                    .address(work.at(search.indices()))
                    .address(work.at(search.distances()))
                    .address(work.at(back.indices()))
                    .address(work.at(back.distances()))
                    .address(work.device().angles)
                    .address(work.at(work.plan().blockCounts()))
                    .address(work.at(work.plan().matches()))
                    .word(search.query().count())
                    .word((long) block * blockQueries)
                    .word(firstBlock + (long) block)
                    .word(rule.kind())
                    .real(rule.ratio())
                    .real(rule.maxAngle())
                    .flag(filter.crossCheck())
                    .flag(writing);
            work.pacer().dispatch(kernel, arguments, Math.min(step, blocks - block), 1, groupWork);
        }
    }

    private Rule rule() {
        return switch (filter) {
            case MatchFilter.Mutual _ -> new Rule(0, 0, 0);
            case MatchFilter.Ratio ratio -> new Rule(1, ratio.factor(), 0);
            case MatchFilter.Colmap colmap -> new Rule(2, colmap.ratio(), colmap.maxAngle());
        };
    }
}

package io.warmsort.daemon.job;

import java.util.List;

/**
 * The results of some pairs of a {@link PairsJob}.
 *
 * @param positions where the pairs stand in the job's list
 * @param matchCounts how many matches each has; empty without a filter
 */
public record PairResults(List<Long> positions, List<Integer> matchCounts, MatchResults arrays) {}

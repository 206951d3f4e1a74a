package io.warmsort.client;

/** A finished job that matched one pair of descriptor sets. */
public record Matched(MatchResult result, JobStats stats) {}

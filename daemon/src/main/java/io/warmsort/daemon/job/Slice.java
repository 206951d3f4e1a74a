package io.warmsort.daemon.job;

/**
 * Where an array starts in a buffer.
 *
 * @param field the request's field that names it
 */
public record Slice(String field, String bufferId, long offset) {}

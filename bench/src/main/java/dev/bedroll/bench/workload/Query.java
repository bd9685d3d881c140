package dev.bedroll.bench.workload;

/** One of a case's queries, and how it is run. */
public record Query(Variant variant, String sql) {}

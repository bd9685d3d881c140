package dev.bedroll.bench.workload;

/** A table's files as Spark reads them with a narrower schema, given in Spark's DDL. */
public record View(String name, Table table, String schema) {}

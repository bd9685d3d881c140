/** Reads the tables, cases and targets in {@code bench/workload}. */
package dev.bedroll.bench.workload;

/** Generates the tables, and runs queries over them on Spark and DuckDB. */
package dev.bedroll.bench.engine;

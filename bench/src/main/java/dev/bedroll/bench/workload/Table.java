package dev.bedroll.bench.workload;

import java.util.List;

/**
 * A generated Parquet table.
 *
 * @param sql a DuckDB query, which may read the tables declared before this one
 * @param options for DuckDB's {@code COPY}
 */
public record Table(String name, String sql, List<String> options) {}

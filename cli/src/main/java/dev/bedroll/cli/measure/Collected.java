package dev.bedroll.cli.measure;

import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** A query's rows, and the plan that made them. */
public record Collected(List<Row> rows, SparkPlan plan) {
    /** Plans and runs {@code sql} afresh, so that nothing is reused from an earlier run. */
    public static Collected of(SparkSession session, String sql) {
        Dataset<Row> query = session.sql(sql);
        return new Collected(query.collectAsList(), query.queryExecution().executedPlan());
    }
}

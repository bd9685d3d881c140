package dev.bedroll.testing;

import static dev.bedroll.spark.catalyst.Scala.list;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.plan.Plans;
import dev.bedroll.spark.scan.read.Count;
import dev.bedroll.spark.scan.read.OwnReader;
import dev.bedroll.spark.source.ParquetScan;
import dev.bedroll.spark.source.ScanPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.types.StructType;

/**
 * What running one query gave.
 *
 * @param rows as text, in the order returned
 * @param schema as JSON
 * @param plan the plan as it finally ran
 */
public record Outcome(List<String> rows, String schema, SparkPlan plan) {
    public static Outcome of(Dataset<Row> query) {
        return of(query, query.collectAsList());
    }

    public static Outcome of(Dataset<Row> query, List<Row> collected) {
        List<String> rows =
                collected.stream().map(row -> "(" + fields(row) + ")").toList();
        // Some default column names hold expression ids, which differ from run to run.
        return new Outcome(
                rows,
                query.schema().json().replaceAll("#\\d+", ""),
                query.queryExecution().executedPlan());
    }

    /** Runs {@code sql} with Bedroll off. */
    public static Outcome stock(SparkSession spark, String sql) {
        return TestSpark.with(spark, Map.of(Settings.ENABLED.key(), "false"), () -> of(spark.sql(sql)));
    }

    /** Runs {@code sql} with Bedroll on, and checks its rows and schema against stock Spark's. */
    public static Outcome checked(SparkSession spark, String sql) {
        return checked(spark, sql, Map.of());
    }

    /** As {@link #checked(SparkSession, String)}, with settings that only stock Spark gets. */
    public static Outcome checked(SparkSession spark, String sql, Map<String, String> stockSettings) {
        Outcome stock = TestSpark.with(spark, stockSettings, () -> stock(spark, sql));
        Outcome ours = of(spark.sql(sql));
        assertThat(ours.rowsBeyond(stock))
                .as("rows that only Bedroll gives (first) or only stock Spark (second) for %s%n%s", sql, ours.plan())
                .isEqualTo(stock.rowsBeyond(ours));
        assertThat(ours.schema()).as("schema of %s", sql).isEqualTo(stock.schema());
        return ours;
    }

    public List<String> sortedRows() {
        return rows.stream().sorted().toList();
    }

    /** The rows that are left when those of {@code other} are taken away, one for one. */
    public List<String> rowsBeyond(Outcome other) {
        Map<String, Integer> counts = new HashMap<>();
        other.rows.forEach(row -> counts.merge(row, 1, Integer::sum));
        return sortedRows().stream()
                .filter(row -> counts.merge(row, -1, Integer::sum) < 0)
                .toList();
    }

    public List<Decision> decisions() {
        return Decisions.of(plan);
    }

    public <T> List<T> operators(Class<T> type) {
        return Plans.operators(plan, type);
    }

    /** The names of the operators, parents first, without those that only wrap or convert. */
    public List<String> operatorNames() {
        return Plans.operators(plan).stream()
                .map(operator -> operator.nodeName().replaceAll(" .*", ""))
                .filter(name -> !name.matches("AdaptiveSparkPlan|WholeStageCodegen|InputAdapter|ColumnarToRow|"
                        + ".*QueryStage|AQEShuffleRead|BedrollPipelineBreak|"
                        + "BedrollExpanded|BedrollUnnestedToRow|BedrollFieldVectors"))
                .toList();
    }

    /** What Bedroll's Parquet scans counted, in all. */
    public long scanned(Count count) {
        return Plans.operators(plan, FileSourceScanExec.class).stream()
                .flatMap(
                        scan -> ScanPlan.of(scan).flatMap(ScanPlan::parquet).flatMap(ParquetScan::replacement).stream())
                .mapToLong(reader -> ((OwnReader) reader).counts().get(count))
                .sum();
    }

    /** What each file scan asked its reader for. */
    public List<StructType> readSchemas() {
        List<StructType> schemas = new ArrayList<>();
        operators(FileSourceScanExec.class).forEach(scan -> schemas.add(scan.requiredSchema()));
        operators(BatchScanExec.class).forEach(scan -> schemas.add(scan.scan().readSchema()));
        return schemas;
    }

    private static String fields(Row row) {
        return IntStream.range(0, row.size()).mapToObj(i -> text(row.get(i))).collect(joining(","));
    }

    public static String text(Object value) {
        if (value instanceof Row struct) {
            return "{" + fields(struct) + "}";
        }
        if (value instanceof scala.collection.Map<?, ?> map) {
            return list(map).stream()
                    .map(entry -> text(entry._1()) + "->" + text(entry._2()))
                    .sorted()
                    .collect(joining(",", "<", ">"));
        }
        if (value instanceof scala.collection.Seq<?> array) {
            return list(array).stream().map(Outcome::text).collect(joining(",", "[", "]"));
        }
        return value instanceof byte[] bytes ? Arrays.toString(bytes) : String.valueOf(value);
    }
}

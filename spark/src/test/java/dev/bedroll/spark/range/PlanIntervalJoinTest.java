package dev.bedroll.spark.range;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.range.exec.IntervalJoinExec;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

class PlanIntervalJoinTest {
    @Test
    void aSampleAtRunTimeIsNotCounted() {
        SparkSession spark = TestSpark.newSession();
        spark.conf().set(SQLConf.AUTO_BROADCASTJOIN_THRESHOLD().key(), -1);
        Dataset<Row> query = spark.range(0, 100, 1, 2)
                .observe("seen", expr("count(*)"))
                .join(
                        spark.sql("SELECT id % 2 AS parity, id AS lo, id + 3 AS hi FROM range(50)")
                                .observe("windows", expr("count(*)")),
                        expr("id % 2 = parity AND id < hi AND lo < id"));

        Outcome outcome = Outcome.of(query);

        assertThat(outcome.operators(IntervalJoinExec.class)).hasSize(1);
        assertThat(outcome.rows()).hasSize(50);
        assertThat(query.queryExecution().observedMetrics().apply("windows").getLong(0))
                .isEqualTo(50);
        assertThat(query.queryExecution().observedMetrics().apply("seen").getLong(0))
                .isEqualTo(100);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSampleAtRunTimeRunsNobodysCodeTwice(boolean inAnRdd) {
        SparkSession spark = TestSpark.newSession();
        spark.conf().set(SQLConf.AUTO_BROADCASTJOIN_THRESHOLD().key(), -1);
        LongAccumulator calls = countedFunction(spark);
        Dataset<Row> side = spark.sql("SELECT counted(id) AS p FROM range(0, 100, 1, 2)");
        (inAnRdd ? spark.createDataFrame(side.toJavaRDD(), side.schema()) : side).createOrReplaceTempView("side");

        Outcome outcome =
                Outcome.of(spark.sql("SELECT count(*) FROM side a FULL JOIN side b ON a.p <= b.p AND b.p <= a.p"));

        assertThat(outcome.rows()).containsExactly("(100)");
        assertThat(outcome.operators(IntervalJoinExec.class)
                                .get(0)
                                .longMetric("sweep")
                                .value()
                        + outcome.operators(IntervalJoinExec.class)
                                .get(0)
                                .longMetric("bins")
                                .value())
                .as("partitions that had rows")
                .isGreaterThan(1);
        assertThat(calls.value()).isEqualTo(200);
    }

    @Test
    void dynamicPruningRunsNobodysCodeTwice() {
        SparkSession spark = TestSpark.newSession();
        spark.conf().set(Settings.INTERVAL_ALGORITHM.key(), "sweep");
        LongAccumulator calls = countedFunction(spark);
        String folder = TestFolders.create().resolve("t").toString();
        spark.sql("SELECT id AS p, id % 4 AS k FROM range(40)")
                .write()
                .partitionBy("k")
                .parquet(folder);
        String sql = "SELECT /*+ BROADCAST(w) */ count(*) FROM parquet.`" + folder
                + "` t JOIN (SELECT int(id) AS k, id AS lo, id + 30 AS hi FROM range(4)"
                + " WHERE id < 3 AND counted(id) > 0) w ON t.k = w.k AND lo <= p AND p < hi";
        Outcome stock = Outcome.stock(spark, sql);
        long sparks = calls.value();

        Outcome outcome = Outcome.of(spark.sql(sql));

        assertThat(outcome.rows()).isEqualTo(stock.rows());
        assertThat(calls.value()).isEqualTo(2 * sparks);
        assertThat(outcome.decisions())
                .map(Decision::detail)
                .contains("dynamic pruning would run the query's own code twice");
    }

    private static LongAccumulator countedFunction(SparkSession spark) {
        LongAccumulator calls = spark.sparkContext().longAccumulator();
        spark.udf()
                .register(
                        "counted",
                        (UDF1<Long, Long>) value -> {
                            calls.add(1);
                            return value;
                        },
                        DataTypes.LongType);
        return calls;
    }

    /**
     * Each probe meets a candidate that fails and then one that matches, unless it is the chosen one. The last crosses
     * every cut.
     */
    @ParameterizedTest
    @CsvSource({"10m, 999, bins", "10m, 999, sweep", "-1, 999, sweep", "-1, 1, sweep"})
    void aFailingCandidateCountsOnlyWhereThereIsNoMatch(String broadcastThreshold, int rowsInMemory, String algorithm) {
        SparkSession spark = TestSpark.newSession();
        spark.conf().set(SQLConf.AUTO_BROADCASTJOIN_THRESHOLD().key(), broadcastThreshold);
        spark.conf().set("spark.sql.sortMergeJoinExec.buffer.spill.threshold", rowsInMemory);
        spark.conf().set(Settings.INTERVAL_ALGORITHM.key(), algorithm);
        spark.sql("SELECT id DIV 2 * 10 + 1 - id % 2 AS lo, lo + 3 AS hi,"
                        + " IF(id % 2 = 0, '5', 'bad') AS v FROM range(0, 60, 1, 4)")
                .createOrReplaceTempView("b");
        spark.sql("SELECT IF(id = 30, 0, id * 10) AS s, IF(id = 30, 999, s + 5) AS e, id FROM range(0, 31, 1, 2)")
                .createOrReplaceTempView("a");
        String condition = "s < hi AND lo < e AND int(v) > IF(id = %d, 9, 0)";

        for (Map.Entry<String, String> query : Map.of(
                        "SELECT count(*) FROM a LEFT SEMI JOIN b ON %s", "(31)",
                        "SELECT count(*) FROM a LEFT ANTI JOIN b ON %s", "(0)",
                        "SELECT count(*) FROM a WHERE id < 0 OR EXISTS (SELECT 1 FROM b WHERE %s)", "(31)")
                .entrySet()) {
            String sql = query.getKey().formatted(condition);
            Outcome outcome = Outcome.of(spark.sql(sql.formatted(-1)));
            assertThat(outcome.operators(IntervalJoinExec.class)).hasSize(1);
            assertThat(outcome.rows()).containsExactly(query.getValue());
            for (int unmatched : List.of(7, 30)) {
                assertThatThrownBy(() -> spark.sql(sql.formatted(unmatched)).collect())
                        .hasMessageContaining("CAST_INVALID_INPUT");
            }
        }
    }

    @Test
    void aJoinThatLacksAColumnIsLeftToSpark() {
        SparkSession spark = TestSpark.newSession();
        spark.conf().set(Settings.INTERVAL.key(), false);
        Join join = (Join) spark.sql("FROM range(9) a JOIN range(9) b ON a.id BETWEEN b.id AND b.id + 2")
                .queryExecution()
                .optimizedPlan();
        Expression stray = new IsNull(Expressions.newAttribute("stray", DataTypes.LongType, true));
        LogicalPlan broken = Trees.<LogicalPlan>with(
                join, "condition", Option.apply(new And(join.condition().get(), stray)));

        assertThat(new FormRangeJoins().apply(join)).isInstanceOf(RangeJoin.class);
        assertThat(new FormRangeJoins().apply(broken)).isSameAs(broken);
    }
}

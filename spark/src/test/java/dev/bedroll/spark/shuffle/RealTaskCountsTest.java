package dev.bedroll.spark.shuffle;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.config.Settings;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TaskLog;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RealTaskCountsTest {
    private final SparkSession spark = TestSpark.newSession();

    @BeforeEach
    void letBedrollChoose() {
        spark.conf().unset("spark.sql.shuffle.partitions");
        spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
        spark.conf().set(Settings.TARGET_PARTITIONS.key(), 4);
        spark.conf().set(Settings.MIN_BYTES_PER_TASK.key(), 0);
    }

    /** The first shuffle follows the source at once, and each later one a partial aggregate. */
    @ParameterizedTest
    @CsvSource({"0.5, 15 2 1 1 1", "1, 15 4 4 4 4", "2, 15 8 4 4 4", "4, 15 15 8 4 4"})
    void ofFiveStages(String ratio, String expected) throws TimeoutException {
        spark.conf().set(Settings.PARTITIONING_RATIO.key(), ratio);
        Dataset<Row> query =
                spark.range(0, 600, 1, 15).repartition(functions.col("id")).selectExpr("id AS n");
        for (int modulus : new int[] {100, 10, 2}) {
            query = query.groupBy(functions.expr("n % " + modulus))
                    .agg(functions.sum("n").as("n"));
        }
        for (boolean adaptive : new boolean[] {true, false}) {
            spark.conf().set("spark.sql.adaptive.enabled", adaptive);
            Dataset<Row> fresh = query.select("n");
            List<Row> rows = new ArrayList<>();

            List<List<Long>> stages = TaskLog.of(spark, () -> rows.addAll(fresh.collectAsList()));

            assertThat(rows.stream().mapToLong(row -> row.getLong(0)).sum()).isEqualTo(599 * 300);
            assertThat(stages.stream().map(tasks -> "" + tasks.size()).collect(joining(" ")))
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void aSkewedJoinIsStillSplit(int target) {
        spark.conf().set(Settings.TARGET_PARTITIONS.key(), target);
        spark.conf().set(Settings.PARTITIONING_RATIO.key(), 1);
        spark.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "2k");
        spark.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "2k");

        Outcome outcome = Outcome.checked(
                spark,
                "SELECT max(v) FROM (SELECT IF(id % 3 > 0, 0, id) AS k, md5('' || id) AS v FROM range(0, 3000, 1, 4))"
                        + " JOIN range(99) ON k = id");

        assertThat(outcome.decisions()).anyMatch(decision -> decision.toString().contains(target + " tasks on"));
        assertThat(outcome.operators(SortMergeJoinExec.class)).singleElement().matches(SortMergeJoinExec::isSkewJoin);
    }

    @Test
    void theSparePartitionsOfASkewedJoinAreMerged() throws TimeoutException {
        spark.conf().set(Settings.PULL_UP.key(), false);
        spark.conf().set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "4k");
        spark.conf().set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "16k");
        Dataset<Row> query = spark.sql("SELECT md5 FROM (SELECT IF(a.id % 2 = 0, 0, a.id) AS k, md5('' || a.id) AS md5"
                + " FROM range(0, 3000, 1, 4) a JOIN range(9) b ON a.id % 9 = b.id) JOIN range(99) ON k = id");

        List<List<Long>> stages =
                TaskLog.of(spark, () -> assertThat(query.collectAsList()).hasSize(1549));

        assertThat(query.queryExecution().executedPlan().toString()).contains("skew=true", ", 64)");
        assertThat(stages.get(stages.size() - 1)).hasSizeLessThan(16);
    }

    /** Both sides have 300 rows, and the join is expected to give as many. */
    @ParameterizedTest
    @CsvSource({"300, 1", "30, 4", "3, 10", "1, 29"})
    void theShuffleAfterAJoinGetsTasksForTheRowsThatTheJoinGave(int keys, int expected) throws TimeoutException {
        spark.conf().set(Settings.MIN_BYTES_PER_TASK.key(), "10k");
        spark.conf().set(Settings.MAX_BYTES_PER_TASK.key(), "50000");
        String side = "(SELECT id, id % " + keys + " AS k FROM range(0, 300, 1, 1))";
        Dataset<Row> pairs = spark.sql("SELECT a.id * 300 + b.id AS pair FROM " + side + " a JOIN " + side
                + " b USING (k) DISTRIBUTE BY pair");
        List<Row> rows = new ArrayList<>();

        List<List<Long>> stages = TaskLog.of(spark, () -> rows.addAll(pairs.collectAsList()));

        assertThat(new HashSet<>(rows)).hasSameSizeAs(rows).hasSize(300 * 300 / keys);
        assertThat(stages.get(stages.size() - 1)).hasSize(expected);
    }

    /** A side's 6,000 rows are shuffled as a few blocks. */
    @ParameterizedTest
    @CsvSource({"LEFT, max(b.t)", "INNER, sum(a.t * b.t)", "SEMI, max(a.t)"})
    void theShuffleAfterAnIntervalJoinIsSizedByRowsAndNotBlocks(String kind, String function) throws TimeoutException {
        spark.conf().set(Settings.MIN_BYTES_PER_TASK.key(), "10k");
        String side = "(SELECT id, id % 2 AS k, id * 3 AS t FROM range(0, 6000, 1, 2))";
        Dataset<Row> query = spark.sql(
                "SELECT a.id, %s FROM %s a %s JOIN %s b ON a.k = b.k AND b.t BETWEEN a.t - 9 AND a.t GROUP BY 1"
                        .formatted(function, side, kind, side));

        List<List<Long>> stages =
                TaskLog.of(spark, () -> assertThat(query.collectAsList()).hasSize(6000));

        assertThat(query.queryExecution().executedPlan().toString()).contains("BedrollDeal");
        assertThat(stages.get(stages.size() - 1)).hasSize(4);
    }

    /** The left side runs with 64 partitions while the right is replanned, and Spark would give that 200. */
    @Test
    void replanningGoesOnBesideARunningPartner() {
        spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", "1k");

        Outcome outcome = Outcome.checked(
                spark,
                "SELECT sum(n) FROM range(5000) l FULL JOIN (SELECT a.id % 900 AS k, count(*) AS n"
                        + " FROM range(5000) a JOIN range(5) b ON a.id % 5 = b.id GROUP BY 1) r ON l.id = r.k");

        assertThat(outcome.operators(BroadcastHashJoinExec.class)).hasSize(1);
        assertThat(outcome.operators(ShuffleExchangeExec.class))
                .extracting(ShuffleExchangeExec::numPartitions)
                .containsExactlyInAnyOrder(1, 64, 64, 4, 4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void equalShufflesAreStillRunOnce(boolean adaptive) {
        spark.conf().set("spark.sql.adaptive.enabled", adaptive);
        String joined = "SELECT id FROM range(0, 50, 1, 2) JOIN range(0, 9, 1, %d) USING (id)";

        Outcome outcome = Outcome.checked(spark, joined.formatted(3) + " UNION ALL " + joined.formatted(7));

        assertThat(outcome.operators(ReusedExchangeExec.class)).hasSize(1);
    }

    @Test
    void aCachedResultKeepsSparksPartitions() {
        Dataset<Row> cached =
                spark.sql("SELECT id % 3, count(*) FROM range(9) GROUP BY 1").cache();

        assertThat(cached.rdd().getNumPartitions()).isEqualTo(200);
        cached.unpersist();
    }

    @Test
    void aStreamingQueryKeepsSparksPartitions() throws Exception {
        String folder = TestFolders.create().resolve("t").toString();
        spark.range(5).write().parquet(folder);

        StreamingQuery query = spark.readStream()
                .schema("id LONG")
                .parquet(folder)
                .repartition(functions.col("id"))
                .writeStream()
                .option("checkpointLocation", TestFolders.create().toString())
                .format("noop")
                .trigger(Trigger.AvailableNow())
                .start();
        query.awaitTermination();

        ByteArrayOutputStream plan = new ByteArrayOutputStream();
        scala.Console.withOut(plan, () -> {
            query.explain();
            return plan;
        });
        assertThat(plan.toString(StandardCharsets.UTF_8)).containsPattern("Exchange hashpartitioning.id#[0-9]+L, 200");
    }

    /** The interval join comes to broadcast b, whose shuffle then lies under the last join but is not paired by it. */
    @Test
    void theBuildSideOfAnIntervalJoinKeepsAllItsPartitions() {
        spark.conf().unset("spark.sql.autoBroadcastJoinThreshold");
        spark.conf().unset(Settings.MIN_BYTES_PER_TASK.key());
        spark.conf().set(Settings.TARGET_PARTITIONS.key(), 2);
        String few = "(SELECT id * %d AS k FROM range(0, 9000000, 1, %d) WHERE id * id < 10000)";
        String counted = "(SELECT k, count(*) OVER (PARTITION BY k) AS n FROM " + few + ")";

        Outcome outcome = Outcome.checked(
                spark,
                "SELECT /*+ MERGE(r) */ count(*), sum(a.n) FROM " + counted.formatted(2, 4) + " a SEMI JOIN "
                        + counted.formatted(3, 8) + " b ON a.k >= b.k AND a.k < b.k + 3 AND a.n <= b.n JOIN "
                        + few.formatted(1, 4) + " r ON r.k = a.k");

        assertThat(outcome.rows()).containsExactly("(50,50)");
        assertThat(outcome.decisions()).anyMatch(decision -> decision.detail().startsWith("broadcasts the right"));
    }
}

package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.seqOf;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.range.exchange.DealExec;
import dev.bedroll.spark.range.exec.IntervalJoinExec;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestSpark;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.classic.Dataset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark's own as-of and nearest joins, and how the work is spread. */
class AsOfTest {
    private final SparkSession spark = TestSpark.newSession();

    /** No left time is midway between two right ones, and some equal one. */
    @ParameterizedTest
    @ValueSource(strings = {"backward", "forward", "nearest"})
    void joinAsOfInEveryForm(String direction) {
        spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
        Dataset<Row> left =
                (Dataset<Row>) spark.sql("SELECT id % 2 AS k, IF(id = 5, NULL, id) AS t FROM range(0, 90, 1, 2)");
        Dataset<Row> right = (Dataset<Row>) spark.sql(
                "SELECT id % 2 AS k, IF(id = 3, NULL, id DIV 2 * 7 + id DIV 4 * 2 + 9) AS u FROM range(0, 18, 1, 2)");
        for (int form = 0; form < 8; form++) {
            int bits = form;
            spark.conf().set("spark.sql.join.sortMergeAsOfJoin.enabled", (bits & 4) != 0);
            Supplier<Outcome> run = () -> Outcome.of(left.joinAsOf(
                    right,
                    left.col("t"),
                    right.col("u"),
                    seqOf("k"),
                    bits % 3 == 0 ? "inner" : "left",
                    (bits & 1) == 0 ? null : expr("3L"),
                    (bits & 2) == 0 || direction.equals("nearest"),
                    direction));

            Outcome ours = run.get();

            assertThat(ours.sortedRows())
                    .as("form %d", form)
                    .isEqualTo(TestSpark.with(spark, Map.of(Settings.ENABLED.key(), "false"), run)
                            .sortedRows());
            assertThat(ours.decisions().toString())
                    .as("form %d", form)
                    .containsPattern("taken: (first|last|nearest) 1");
        }
    }

    @Test
    void nearestByDistance() {
        assumeTrue(TestSpark.isAtLeast("4.3"));

        Outcome outcome = Outcome.checked(
                spark,
                "SELECT * FROM range(-5, 60) a LEFT JOIN (SELECT nullif(id * 5, 20) AS b FROM range(9))"
                        + " EXACT NEAREST 1 BY DISTANCE abs(a.id * 5 + 1 - b)");

        assertThat(outcome.decisions().toString()).contains("taken: nearest 1 for each left row");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.k = b.k", "a.k <=> b.k", "array(a.k) = array(b.k)"})
    void floatingPointKeysAreEqualAsInSpark(String keys) {
        assumeTrue(TestSpark.isAtLeast("4.3"));
        spark.conf().set("spark.sql.join.asofJoin.enabled", true);

        Outcome outcome = Outcome.checked(
                spark,
                "SELECT a.id, b.id FROM VALUES (1, 0D, 5), (2, double('NaN'), 5) a(id, k, t) ASOF JOIN"
                        + " VALUES (1, 0D, 1), (2, double('-0.0'), 2), (3, -double('NaN'), 2) b(id, k, t)"
                        + " MATCH_CONDITION (a.t >= b.t) ON " + keys);

        assertThat(outcome.sortedRows()).containsExactly("(1,2)", "(2,3)");
        assertThat(outcome.decisions().toString()).contains("taken: last 1");
    }

    @Test
    void oneKeyFillsAllTasksForOneCopyAtEachCut() {
        spark.conf().set("spark.sql.shuffle.partitions", 4);
        spark.conf().set("spark.sql.adaptive.enabled", false);
        spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);

        Outcome outcome = Outcome.of(spark.sql("SELECT sum(m) FROM (SELECT max(b.id) AS m"
                + " FROM range(0, 4000, 1, 1) a LEFT JOIN range(0, 4000, 1, 1) b ON b.id < a.id GROUP BY a.id)"));

        assertThat(outcome.rows()).containsExactly("(" + 3998 * 3999 / 2 + ")");
        assertThat(outcome.operators(DealExec.class))
                .map(deal -> deal.longMetric(DealExec.COPIES).value())
                .containsExactlyInAnyOrder(0L, 3L);
        List<IntervalJoinExec> joins = outcome.operators(IntervalJoinExec.class);
        assertThat(joins.get(0).execute().toJavaRDD().glom().map(List::size).collect())
                .hasSize(4)
                .allSatisfy(size -> assertThat(size).isBetween(900, 1100));
    }
}

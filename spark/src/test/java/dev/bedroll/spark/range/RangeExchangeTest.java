package dev.bedroll.spark.range;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.range.exchange.DealExec;
import dev.bedroll.spark.range.exec.IntervalJoinExec;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Spark can do with a range shuffle, as it is one of its own exchanges. */
class RangeExchangeTest {
    private static final String JOIN = "SELECT a.id, b.id FROM range(0, 300, 1, 2) a"
            + " LEFT JOIN range(0, 200, 7, 2) b ON a.id BETWEEN b.id AND b.id + 70";

    private final SparkSession spark = TestSpark.newSession();

    @BeforeEach
    void shuffle() {
        spark.conf().set("spark.sql.adaptive.enabled", true);
        spark.conf().set("spark.sql.autoBroadcastJoinThreshold", -1);
    }

    @Test
    void smallPartitionsAreMerged() {
        Outcome outcome = Outcome.checked(spark, JOIN);

        assertThat(outcome.operators(AQEShuffleReadExec.class))
                .map(read -> read.partitionSpecs().size())
                .containsExactly(1, 1);
    }

    @Test
    void aSideThatTurnsOutSmallIsBroadcast() {
        spark.conf().set("spark.sql.adaptive.autoBroadcastJoinThreshold", "1m");

        Outcome outcome = Outcome.checked(spark, JOIN);

        assertThat(outcome.operators(IntervalJoinExec.class).get(0).argString(9))
                .endsWith("broadcast");
    }

    @Test
    void blocksAreNotTakenForRows() {
        spark.conf().set("spark.sql.shuffle.partitions", 1);

        assertThat(Outcome.checked(spark, "SELECT count(*) FROM (" + JOIN + " LIMIT 9)")
                        .rows())
                .containsExactly("(9)");
        assertThat(Outcome.checked(spark, JOIN + " AND b.id % 7 = 1").rows()).hasSize(300);
    }

    /** The two uses of a common table see the same random values only if they share its exchange. */
    @ParameterizedTest
    @ValueSource(strings = {"rand()", "1"})
    void equalJoinsRunOnce(String value) {
        spark.conf().set("spark.sql.adaptive.enabled", false);

        Outcome outcome = Outcome.of(spark.sql("WITH c AS (SELECT *, " + value + " AS r FROM (" + JOIN + ") t(x, y))"
                + " SELECT count(*) FROM (FROM c UNION ALL FROM c) GROUP BY x, y, r HAVING count(*) <> 2"));

        assertThat(outcome.rows()).isEmpty();
        assertThat(outcome.operators(DealExec.class)).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void dynamicPruningSharesTheSmallSide(boolean adaptive) {
        spark.conf().set("spark.sql.adaptive.enabled", adaptive);
        spark.conf().set("spark.sql.autoBroadcastJoinThreshold", "1m");
        String folder = TestFolders.create().resolve("facts").toString();
        spark.sql("SELECT id % 4 AS k, id AS p FROM range(400)")
                .write()
                .partitionBy("k")
                .parquet(folder);

        Outcome outcome = Outcome.checked(
                spark,
                "SELECT p, s FROM parquet.`" + folder + "` f JOIN (SELECT int(id % 4) AS k, id AS s FROM range(40)) d"
                        + " ON f.k = d.k AND p BETWEEN s AND s + 9 WHERE s IN (1, 5)");

        assertThat(outcome.decisions().toString()).contains("shares the small side with the join");
        assertThat(outcome.operators(ReusedExchangeExec.class)).hasSize(1);
    }
}

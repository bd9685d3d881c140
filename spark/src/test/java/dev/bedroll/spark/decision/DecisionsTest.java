package dev.bedroll.spark.decision;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.ExtendedExplainGenerator;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecisionsTest {
    private static final String QUERY = "SELECT e.x + e.y FROM t LATERAL VIEW explode(b) v AS e";
    private static final String PRUNED = "prune taken: b.*.[x,y] of t: reads 2 of 3 leaves";

    private final SparkSession spark = TestSpark.newSession();

    @BeforeEach
    void createTable() {
        String folder = TestFolders.create().resolve("t").toString();
        spark.sql("SELECT array(named_struct('x', 1, 'y', 2, 'z', 3)) AS b")
                .write()
                .parquet(folder);
        spark.read().parquet(folder).createOrReplaceTempView("t");
    }

    @ParameterizedTest
    @ValueSource(strings = {"EXPLAIN", "EXPLAIN EXTENDED", "EXPLAIN FORMATTED"})
    void showInExplainBeforeAnAdaptivePlanRuns(String explain) {
        assertThat(spark.sql(explain + " " + QUERY + " ORDER BY 1").first().getString(0))
                .contains(
                        "BedrollDictionaryUnnest",
                        "== Extended Information (Bedroll) ==",
                        PRUNED,
                        "unnest taken: explode(b)");
    }

    @Test
    void showForAWrite() {
        spark.sql("CREATE TABLE decisions_target (v INT) USING parquet");
        Outcome insert = Outcome.of(spark.sql("INSERT INTO decisions_target " + QUERY));

        assertThat(insert.decisions()).map(Decision::toString).contains(PRUNED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "CREATE TABLE never USING parquet AS",
                "INSERT OVERWRITE DIRECTORY 'never' USING parquet",
                "CACHE TABLE never AS"
            })
    void showForACommandThatPlansItsQueryAsItRuns(String command) {
        assertThat(spark.sql("EXPLAIN " + command + " " + QUERY).first().getString(0))
                .contains(PRUNED);
        assertThat(spark.catalog().tableExists("never")).isFalse();
    }

    @Test
    void doNotLeakIntoAnotherQueryOnTheSameDataFrame() {
        Dataset<Row> table = spark.table("t");
        assertThat(Outcome.of(table.selectExpr("b.x")).decisions()).hasSize(2);

        assertThat(Outcome.of(table.selectExpr("b.y")).decisions())
                .map(Decision::subject)
                .containsExactly("b.*.y of t", "the scan of t");
    }

    @Test
    void leaveAnotherExplainProviderInPlace() {
        String key = SQLConf.EXTENDED_EXPLAIN_PROVIDERS().key();
        spark.conf().set(key, OtherExplainer.class.getName());

        assertThat(spark.sql("EXPLAIN " + QUERY).first().getString(0)).contains("other information", PRUNED);
    }

    /** Stands for another extension's provider. */
    public static final class OtherExplainer implements ExtendedExplainGenerator {
        @Override
        public String title() {
            return "Other";
        }

        @Override
        public String generateExtendedInfo(SparkPlan plan) {
            return "other information";
        }
    }
}

package dev.bedroll.spark.unnest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** One row of 10M elements beside a 10 KB string expands to 100 GB. The tests run in a heap of 1 GB. */
class HugeRowTest {
    private static final int ELEMENTS = 10_000_000;
    private static final String FOLDER = TestFolders.create().resolve("huge").toString();

    private final SparkSession spark = TestSpark.newSession();

    @BeforeAll
    static void write() {
        assertThat(Runtime.getRuntime().maxMemory()).isLessThanOrEqualTo(1L << 30);
        TestSpark.newSession()
                .sql("SELECT repeat('x', 10240) AS wide, array_repeat(true, " + ELEMENTS
                        + " + CAST(id AS INT)) AS a FROM range(0, 1, 1, 1)")
                .write()
                .parquet(FOLDER);
    }

    private Dataset<Row> unnested(boolean columnar) {
        Dataset<Row> table = spark.read().parquet(FOLDER);
        return (columnar ? table : table.coalesce(1)).selectExpr("wide", "explode(a)");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void streamsOut(boolean columnar) {
        assertThat(unnested(columnar).queryExecution().toRdd().count()).isEqualTo(ELEMENTS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void stopsEarlyUnderALimit(boolean columnar) {
        Outcome outcome = Outcome.of(unnested(columnar).limit(3));

        assertThat(outcome.rows()).hasSize(3);
        assertThat(outcome.operators(UnnestExec.class)).singleElement().satisfies(unnest -> {
            assertThat(unnest instanceof DictionaryUnnestExec).isEqualTo(columnar);
            assertThat(unnest.longMetric(UnnestExec.OUTPUT_ROWS).value()).isBetween(3L, 4096L);
        });
    }
}

package dev.bedroll.spark.unnest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Counts the calls of a function over 4 parents, of which 3 have 5 elements each and one has none. */
class OncePerParentTest {
    private static final AtomicInteger CALLS = new AtomicInteger();
    private static final String FOLDER = TestFolders.create().resolve("t").toString();

    private final SparkSession spark = TestSpark.newSession();

    @BeforeAll
    static void write() {
        TestSpark.newSession()
                .sql("SELECT 'k' || id AS k, IF(id = 1, array(), sequence(1, 5)) AS a FROM range(0, 4, 1, 2)")
                .write()
                .parquet(FOLDER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '"', textBlock = """
            3; SELECT f(k) || x FROM t LATERAL VIEW explode(a) u AS x
            3; SELECT x FROM t LATERAL VIEW explode(a) u AS x WHERE length(f(k)) > x
            3; SELECT max(f(k) || x) FROM t LATERAL VIEW explode(a) u AS x
            3; SELECT x, sort_array(collect_list(f(k))) FROM t LATERAL VIEW explode(a) u AS x GROUP BY x
            3; SELECT count(*) FROM t LATERAL VIEW explode(a) u AS x GROUP BY f(k), x
            3; SELECT upper(f(k)) || x, lower(f(k)) || x FROM t LATERAL VIEW explode(a) u AS x
            3; SELECT f(k) || x || y FROM t LATERAL VIEW explode(a) u AS x LATERAL VIEW explode(a) v AS y WHERE x < y
            3; SELECT upper(f(k) || x) || y FROM t LATERAL VIEW explode(a) u AS x LATERAL VIEW explode(a) v AS y
            15; SELECT f(k || x) || y FROM t LATERAL VIEW explode(a) u AS x LATERAL VIEW explode(a) v AS y
            15; SELECT f(k || x) FROM t LATERAL VIEW explode(a) u AS x
            15; SELECT volatile(k) || x FROM t LATERAL VIEW explode(a) u AS x
            1; SELECT IF(k || x > 'k31', f(k), '') FROM t LATERAL VIEW explode(a) u AS x
            """)
    void callsAFunction(int times, String query) {
        UDF1<String, String> counted = value -> {
            CALLS.incrementAndGet();
            return value + "!";
        };
        spark.udf().register("f", counted, DataTypes.StringType);
        spark.udf()
                .register(
                        "volatile",
                        org.apache
                                .spark
                                .sql
                                .functions
                                .udf(counted, DataTypes.StringType)
                                .asNondeterministic());

        for (String input : List.of("batches", "rows", "uncompiled rows")) {
            Dataset<Row> table = spark.read().parquet(FOLDER);
            (input.equals("batches") ? table : table.coalesce(1)).createOrReplaceTempView("t");
            spark.conf().set("spark.sql.codegen.wholeStage", !input.equals("uncompiled rows"));
            List<String> expected = Outcome.stock(spark, query).sortedRows();
            CALLS.set(0);

            Outcome outcome = Outcome.of(spark.sql(query));

            assertThat(outcome.sortedRows()).isEqualTo(expected);
            assertThat(CALLS).as("on %s%n%s", input, outcome.plan()).hasValue(times);
        }
    }
}

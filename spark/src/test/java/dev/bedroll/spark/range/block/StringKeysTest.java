package dev.bedroll.spark.range.block;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.range.exec.IntervalJoinExec;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StringKeysTest {
    /** More keys than are remembered, of every length around a word, and some that differ only in trailing zeros. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keysStayApartWithAndWithoutADictionary(boolean dictionary) {
        SparkSession spark = TestSpark.newSession();
        String folder = TestFolders.create().resolve("t").toString();
        spark.sql("SELECT IF(id % 13 = 0, NULL, IF(id % 7 = 0, '', string(id %"
                        + " 350)) || repeat(chr(0), int(id % 9))) AS k," + " id % 5 AS s FROM range(0, 20000, 1, 1)")
                .write()
                .option("parquet.enable.dictionary", dictionary)
                .parquet(folder);
        spark.read().parquet(folder).createOrReplaceTempView("t");
        spark.conf().set(Settings.INTERVAL_ALGORITHM.key(), "sweep");

        Outcome outcome = Outcome.checked(
                spark,
                "SELECT hex(a.k), count(b.k) FROM t a LEFT JOIN t b ON a.k ="
                        + " b.k AND a.s BETWEEN b.s AND b.s + 1 GROUP BY 1");

        assertThat(outcome.operators(IntervalJoinExec.class)).hasSize(1);
    }
}

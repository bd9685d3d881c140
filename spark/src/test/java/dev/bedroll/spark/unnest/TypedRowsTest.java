package dev.bedroll.spark.unnest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.Test;

class TypedRowsTest {
    /** The second row group has a dictionary of one value, and nulls where the first left larger ids in the vectors. */
    @Test
    void nullElementsReachAUsersFunction() {
        assumeTrue(TestSpark.isAtLeast("4.3"));
        SparkSession spark = TestSpark.newSession();
        spark.conf().set(SQLConf.FILES_MIN_PARTITION_NUM().key(), 1);
        String folder = TestFolders.create().resolve("t").toString();
        spark.sql("SELECT IF(id < 200, array(id % 20, id % 20), array(7, NULL)) AS a, map(1, a[0], 2, a[1]) AS m,"
                        + " array(1) AS b FROM range(0, 400, 1, 1)")
                .write()
                .option("parquet.block.row.count.limit", 200)
                .parquet(folder);

        Outcome outcome = Outcome.of(spark.sql("SELECT a, m FROM parquet.`" + folder + "`, LATERAL UNNEST(b) AS u(e)")
                .filter((FilterFunction<Row>) row -> row.getList(0).contains(null)));

        assertThat(outcome.rows()).hasSize(200).containsOnly("([7,null],<1->7,2->null>)");
        assertThat(outcome.operators(DictionaryUnnestExec.class)).hasSize(1);
    }
}

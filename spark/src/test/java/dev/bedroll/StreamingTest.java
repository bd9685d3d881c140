package dev.bedroll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.util.List;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Test;

class StreamingTest {
    private static final String QUERY = "SELECT band, sum(item.qty), min(item) AS least FROM"
            + " (SELECT explode(items) AS item FROM orders)"
            + " JOIN (SELECT id AS band, id * 3 AS lo, id * 3 + 4 AS hi FROM"
            + " range(4)) ON item.qty BETWEEN lo AND hi GROUP BY band";

    private final String orders = TestFolders.create().toString();
    private final String checkpoint = TestFolders.create().toString();

    @Test
    void aQueryStartedOnStockSparkResumesWithBedrollAndBack()
            throws StreamingQueryException, TimeoutException, ReflectiveOperationException {
        for (int batch = 0; batch < 3; batch++) {
            SparkSession spark = batch == 1 ? TestSpark.newSession() : TestSpark.newSession(List.of());
            Dataset<Row> added = spark.sql(("SELECT transform(sequence(%d, int(id)), n -> named_struct('qty',"
                            + " n, 'note', string(id))) AS items FROM range(12)")
                    .formatted(batch));
            added.write().mode("append").parquet(orders);
            spark.read().parquet(orders).createOrReplaceTempView("orders");
            List<String> expected = Outcome.stock(spark, QUERY).sortedRows();
            if (batch > 0) {
                // The count of state partitions must come from the checkpoint.
                spark.conf().unset(SQLConf.SHUFFLE_PARTITIONS().key());
            }

            spark.readStream().schema(added.schema()).parquet(orders).createOrReplaceTempView("orders");
            StreamingQuery stream = spark.sql(QUERY)
                    .writeStream()
                    .format("memory")
                    .queryName("totals")
                    .outputMode("complete")
                    .option("checkpointLocation", checkpoint)
                    .trigger(Trigger.AvailableNow())
                    .start();
            stream.awaitTermination();

            assertThat(Outcome.of(spark.table("totals")).sortedRows()).isEqualTo(expected);
            assertThat(planOf(stream).contains("BedrollDictionaryUnnest")).isEqualTo(batch == 1);
            assertThat(stream.lastProgress().batchId()).isEqualTo(batch);
            assertThat(stream.lastProgress().stateOperators()[0].numShufflePartitions())
                    .isEqualTo(3);
        }
    }

    /** The class that has this method is in another package in each Spark version. */
    private static String planOf(StreamingQuery stream) throws ReflectiveOperationException {
        return (String)
                stream.getClass().getMethod("explainInternal", boolean.class).invoke(stream, false);
    }
}

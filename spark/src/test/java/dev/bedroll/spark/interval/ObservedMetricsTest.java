package dev.bedroll.spark.interval;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestSpark;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.Test;

class ObservedMetricsTest {
    @Test
    void aSampleAtRunTimeIsNotCounted() {
        SparkSession spark = TestSpark.newSession();
        spark.conf().set(SQLConf.AUTO_BROADCASTJOIN_THRESHOLD().key(), -1);
        Dataset<Row> query = spark.range(0, 100, 1, 2)
                .observe("seen", expr("count(*)"))
                .join(spark.sql("SELECT id % 2 AS parity, id AS lo, id + 3 AS hi FROM range(50)"), expr("id % 2 = parity AND id < hi AND lo < id"));

        assertThat(Outcome.of(query).operators(IntervalJoinExec.class)).hasSize(1);
        assertThat(query.queryExecution().observedMetrics().apply("seen").getLong(0)).isEqualTo(100);
    }
}

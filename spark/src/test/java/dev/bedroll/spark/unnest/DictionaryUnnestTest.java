package dev.bedroll.spark.unnest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.config.Settings;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.junit.jupiter.api.Test;

/** What the batches of a dictionary unnest are made of. */
class DictionaryUnnestTest {
    private final SparkSession spark = TestSpark.newSession();

    @Test
    void chainedUnnestsShareBoundedPositionsOverTheScansOwnVectors() {
        String folder = TestFolders.create().resolve("t").toString();
        spark.sql("SELECT id, 'name' || id AS name, array(sequence(1, 5), array(6)) AS a FROM range(0, 4, 1, 1)")
                .write()
                .parquet(folder);
        spark.read().parquet(folder).createOrReplaceTempView("t");
        spark.conf().set(Settings.UNNEST_MAX_BATCH_ROWS.key(), 4);
        SparkPlan unnest = Outcome.checked(
                        spark, "SELECT id, name, x FROM t, LATERAL explode(a) AS u(b), LATERAL explode(b) AS v(x)")
                .operators(DictionaryUnnestExec.class)
                .get(0);

        List<String> batches = unnest.executeColumnar()
                .toJavaRDD()
                .map(DictionaryUnnestTest::describe)
                .collect();

        assertThat(batches).hasSize(6).containsOnly("4 rows over [OnHeapColumnVector], parents share positions: true");
    }

    private static String describe(ColumnarBatch batch) {
        List<DictionaryVector> columns = IntStream.range(0, batch.numCols())
                .mapToObj(i -> (DictionaryVector) batch.column(i))
                .toList();
        return batch.numRows() + " rows over "
                + columns.stream()
                        .map(column -> column.source().getClass().getSimpleName())
                        .distinct()
                        .toList()
                + ", parents share positions: "
                + (columns.get(0).positions() == columns.get(1).positions());
    }

    @Test
    void generatedCodeReadsAParentsColumnsOnce() {
        String folder = TestFolders.create().resolve("t").toString();
        spark.sql("SELECT id, sequence(1, id + 1) AS a FROM range(5)").write().parquet(folder);
        spark.conf().set(Settings.UNNEST_MAX_BATCH_ROWS.key(), 2);

        Outcome outcome = Outcome.checked(spark, "SELECT id, posexplode(a) FROM parquet.`" + folder + "`");

        assertThat(outcome.operators(UnnestedToRowExec.class)).hasSize(1);
    }

    @Test
    void aVectorCountsPaddingAndNullValuesAsNulls() {
        try (OnHeapColumnVector source = new OnHeapColumnVector(2, DataTypes.IntegerType)) {
            source.putInt(0, 7);
            source.putNull(1);

            assertThat(new DictionaryVector(source.dataType(), source, new int[] {0, -1, 1, 0, 1}, 4).numNulls())
                    .isEqualTo(2);
            assertThat(new DictionaryVector(source.dataType(), source, new int[] {0, 0, 1}, 2).hasNull())
                    .isFalse();
        }
    }
}

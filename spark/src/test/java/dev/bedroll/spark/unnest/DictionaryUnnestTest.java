package dev.bedroll.spark.unnest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.vector.BatchViewExec;
import dev.bedroll.spark.vector.SameRowsView;
import dev.bedroll.spark.vector.SelectionVector;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;
import scala.collection.immutable.Seq;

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

        assertThat(batches)
                .hasSize(6)
                .containsOnly("4 rows over [LongVector, BytesVector, IntVector], parents share positions: true");
    }

    private static String describe(ColumnarBatch batch) {
        List<SelectionVector> columns = IntStream.range(0, batch.numCols())
                .mapToObj(i -> (SelectionVector) batch.column(i))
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
        spark.sql("SELECT string(id) AS name, sequence(1, 10) AS a FROM range(0, 5, 1, 1)")
                .write()
                .parquet(folder);
        spark.conf().set("spark.sql.adaptive.enabled", false);
        SparkPlan plan = spark.sql(
                        "SELECT count(repeat(name, x)) FROM parquet.`" + folder + "` LATERAL VIEW explode(a) AS x")
                .queryExecution()
                .executedPlan();

        SparkPlan counting =
                Trees.transformUp(plan, node -> node instanceof FileSourceScanExec ? new CountReadsExec(node) : node);

        assertThat(counting.executeCollect()[0].getLong(0)).isEqualTo(50);
        assertThat(CountReadsExec.READS).hasValue(5);
    }

    /** Counts the reads of its input's first column. */
    public static final class CountReadsExec extends BatchViewExec {
        static final AtomicInteger READS = new AtomicInteger();

        public CountReadsExec(SparkPlan child) {
            super(child);
        }

        @Override
        public List<Object> args() {
            return List.of(child());
        }

        @Override
        public Seq<Attribute> output() {
            return child().output();
        }

        @Override
        protected org.apache.spark.api.java.function.Function<ColumnarBatch, ColumnarBatch> view() {
            return batch ->
                    new ColumnarBatch(new ColumnVector[] {counted(batch.column(0)), batch.column(1)}, batch.numRows());
        }

        private static ColumnVector counted(ColumnVector names) {
            return new SameRowsView(names, names.dataType()) {
                @Override
                public UTF8String getUTF8String(int row) {
                    READS.incrementAndGet();
                    return super.getUTF8String(row);
                }

                @Override
                public ColumnVector getChild(int ordinal) {
                    return names.getChild(ordinal);
                }
            };
        }
    }

    @Test
    void aVectorCountsPaddingAndNullValuesAsNulls() {
        try (OnHeapColumnVector source = new OnHeapColumnVector(2, DataTypes.IntegerType)) {
            source.putInt(0, 7);
            source.putNull(1);

            assertThat(new SelectionVector(source.dataType(), source, new int[] {0, -1, 1, 0, 1}, 4).numNulls())
                    .isEqualTo(2);
            assertThat(new SelectionVector(source.dataType(), source, new int[] {0, 0, 1}, 2).hasNull())
                    .isFalse();
        }
    }
}

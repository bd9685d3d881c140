package dev.bedroll.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.scan.read.Count;
import dev.bedroll.testing.Outcome;
import dev.bedroll.testing.Seeds;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/**
 * Compares Bedroll's reader with Spark's over random schemas, encodings, page sizes, nulls, filters and batch sizes.
 */
class RandomScanTest {
    private static final int QUERIES_FOR_A_FILE = 4;

    @Test
    void bothReadersGiveTheSameRows() throws IOException {
        SparkSession spark = TestSpark.newSession();
        TestSpark.QUICKEST.forEach(spark.conf()::set);
        Map<Count, Integer> fired = new EnumMap<>(Count.class);
        for (long seed : Seeds.first(12, 25).toArray()) {
            Random random = Seeds.random(seed);
            Path path = TestFolders.create().resolve("t.parquet");
            RandomParquetFile file = new RandomParquetFile(random);
            file.write(path);
            Dataset<Row> table = spark.read().parquet(path.toString());
            table.selectExpr("*", "_metadata.row_index AS place").createOrReplaceTempView("t");
            for (int i = 0; i < QUERIES_FOR_A_FILE; i++) {
                String query = i == 0 ? "FROM t" : new RandomScanQuery(random).query(table.schema());
                try {
                    Outcome outcome = check(spark, random, file, query);
                    Stream.of(Count.values())
                            .filter(count -> outcome.scanned(count) > 0)
                            .forEach(count -> fired.merge(count, 1, Integer::sum));
                } catch (Exception | AssertionError failure) {
                    throw new AssertionError("seed " + seed + ": " + query + "\n" + failure, failure);
                }
            }
        }
        assertThat(fired)
                .containsKeys(Count.RANGES, Count.ROWS_SKIPPED, Count.ELEMENTS_SKIPPED)
                .doesNotContainKey(Count.OTHER_TYPE);
    }

    private static Outcome check(SparkSession spark, Random random, RandomParquetFile file, String query) {
        Map<String, String> reading = Map.of(
                "spark.sql.parquet.columnarReaderBatchSize",
                Seeds.pick(random, List.of("1", "13", "64", "4096", "4096")),
                Settings.SCAN_MAX_BATCH_BYTES.key(),
                Seeds.pick(random, List.of("1", "2k", "16m", "16m")),
                Settings.PRUNE.key(),
                String.valueOf(random.nextInt(4) > 0),
                "spark.sql.parquet.enableVectorizedReader",
                "true",
                "spark.sql.codegen.factoryMode",
                "CODEGEN_ONLY",
                "spark.sql.codegen.wholeStage",
                String.valueOf(random.nextInt(6) > 0));
        Map<String, String> stock = Map.of(
                "spark.sql.parquet.enableVectorizedReader",
                String.valueOf(file.suitsSparksVectors() && random.nextBoolean()),
                "spark.sql.parquet.columnarReaderBatchSize",
                "4096",
                "spark.sql.codegen.wholeStage",
                "false");
        return TestSpark.with(spark, reading, () -> Outcome.checked(spark, query, stock));
    }
}

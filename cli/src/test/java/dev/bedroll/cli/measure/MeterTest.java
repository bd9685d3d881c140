package dev.bedroll.cli.measure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bedroll.cli.engine.EmbeddedSpark;
import dev.bedroll.spark.decision.Numbers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MeterTest {
    /** Random longs, which do not compress. */
    private static final long TABLE_BYTES = 8 * 500_000;

    @TempDir
    static Path folder;

    private final SparkSession session = EmbeddedSpark.newSession(BytesRead.settings());

    @BeforeAll
    static void writeTable() {
        EmbeddedSpark.newSession(Map.of())
                .range(TABLE_BYTES / 8)
                .selectExpr("xxhash64(id) AS n")
                .write()
                .parquet(table());
    }

    private static String table() {
        return folder.resolve("table").toString();
    }

    private static List<Row> scan(SparkSession session) {
        return session.read().parquet(table()).selectExpr("bit_xor(n)").collectAsList();
    }

    @Test
    void countsTheBytesOfAParquetScan() {
        scan(session);

        assertThat(Meter.measure(session, () -> scan(session)).cost().bytesRead())
                .isBetween(TABLE_BYTES, 2 * TABLE_BYTES);
    }

    @Test
    void countsThemThroughHadoopWhereTheKernelDoesNot() {
        SparkSession portable = EmbeddedSpark.newSession(BytesRead.settingsForHadoop());
        long before = BytesRead.throughHadoop();

        scan(portable);

        assertThat(BytesRead.throughHadoop() - before).isBetween(TABLE_BYTES, 2 * TABLE_BYTES);
    }

    @Test
    void countsOnlyThisRunsShuffle() {
        Cost shuffled = Meter.measure(
                        session,
                        () -> session.read().parquet(table()).repartition(2).collectAsList())
                .cost();
        Cost unshuffled =
                Meter.measure(session, () -> session.range(10).collectAsList()).cost();

        assertThat(shuffled.bytesShuffled()).isGreaterThan(TABLE_BYTES);
        assertThat(unshuffled.bytesShuffled()).isZero();
    }

    @Test
    void findsTheLargestTasksShareOfTheRows() {
        Cost cost = Meter.measure(
                        session,
                        () -> session.range(0, 900, 1, 1)
                                .union(session.range(0, 100, 1, 2))
                                .collectAsList())
                .cost();

        assertThat(cost.largestShare()).isCloseTo(0.9, within(1e-9));
    }

    @ParameterizedTest
    @CsvSource({"0, 0 B", "999, 999 B", "1000, 1.0 kB", "999999, 1.0 MB", "3794000000, 3.8 GB"})
    void writesBytesInPowersOfAThousand(long bytes, String text) {
        assertThat(Numbers.bytes(bytes)).isEqualTo(text);
    }
}

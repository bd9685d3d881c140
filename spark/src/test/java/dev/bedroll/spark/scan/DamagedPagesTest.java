package dev.bedroll.spark.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.bedroll.testing.Seeds;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** Overwrites random bytes of random files' pages. Unchecked, damage may give other values, but nothing worse. */
class DamagedPagesTest {
    private static final int DAMAGES_FOR_A_FILE = 12;

    @Test
    void damageGivesRowsOrAnErrorThatNamesTheFile() throws IOException {
        SparkSession spark = TestSpark.newSession();
        spark.conf().set("spark.sql.adaptive.enabled", false);
        int errors = 0;
        for (long seed : Seeds.first(8).toArray()) {
            Random random = Seeds.random(seed);
            Path file = TestFolders.create().resolve("damaged.parquet");
            new RandomParquetFile(random).write(file);
            byte[] intact = Files.readAllBytes(file);
            spark.read().parquet(file.toString()).createOrReplaceTempView("t");
            for (int i = 0; i < DAMAGES_FOR_A_FILE; i++) {
                Files.write(file, damaged(intact, random));
                String query = i % 3 == 0 ? "SELECT * FROM t WHERE id % 9 = 0" : "FROM t";
                Throwable failure = assertTimeoutPreemptively(
                        Duration.ofMinutes(1),
                        () -> catchThrowable(
                                () -> spark.sql(query).queryExecution().toRdd().count()));
                if (failure != null) {
                    errors++;
                    assertThat(ExceptionUtils.getThrowableList(failure))
                            .as("seed %d: %s", seed, ExceptionUtils.getStackTrace(ExceptionUtils.getRootCause(failure)))
                            .noneMatch(OutOfMemoryError.class::isInstance)
                            .anyMatch(
                                    cause -> String.valueOf(cause.getMessage()).contains("damaged.parquet"));
                }
            }
        }
        assertThat(errors).isPositive();
    }

    private static byte[] damaged(byte[] intact, Random random) {
        byte[] bytes = intact.clone();
        int footer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(bytes.length - 8);
        for (int i = random.nextInt(3); i >= 0; i--) {
            int at = 4 + random.nextInt(bytes.length - footer - 12);
            Arrays.fill(bytes, at, at + 1 + random.nextInt(3), (byte) (random.nextBoolean() ? -1 : random.nextInt()));
        }
        return bytes;
    }
}

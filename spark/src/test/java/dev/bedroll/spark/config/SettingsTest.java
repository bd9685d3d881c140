package dev.bedroll.spark.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bedroll.testing.TestSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private final SparkSession spark = TestSpark.newSession();

    @Test
    void followTheRunningSession() {
        assertThat(Settings.isOn(Settings.PRUNE)).isTrue();
        spark.sql("SET spark.bedroll.enabled = FALSE");
        spark.conf().set("spark.bedroll.unnest.maxBatchRows", " 17 ");

        assertThat(Settings.isOn(Settings.PRUNE)).isFalse();
        assertThat(Settings.UNNEST_MAX_BATCH_ROWS.get()).isEqualTo(17);
    }

    @ParameterizedTest
    @CsvSource({
        "enabled, maybe, true or false",
        "pullUp.strategy, never, 'one of cost, always'",
        "shuffle.partitioningRatio, 0, 'a number above 0, or infinity'",
        "shuffle.partitioningRatio, -1, 'a number above 0, or infinity'",
        "shuffle.partitioningRatio, NaN, 'a number above 0, or infinity'",
        "shuffle.targetPartitions, 0, 'auto, or a whole number from 1 to 1048576'",
        "shuffle.maxBytesPerTask, 0, 'a size such as 64m, of 1 or more'",
        "shuffle.minBytesPerTask, lots, 'a size such as 64m, of 0 or more'",
        "unnest.maxBatchRows, 0, a whole number from 1 to 16777216",
        "unnest.maxBatchRows, 99999999999, a whole number from 1 to 16777216",
        "unnest.maxBatchRows, 1.5, a whole number from 1 to 16777216"
    })
    void refuseABadValueWhenItIsSet(String name, String value, String allowed) {
        assertThatThrownBy(() -> spark.sql("SET spark.bedroll." + name + " = " + value))
                .hasMessage("spark.bedroll.%s must be %s, not '%s'", name, allowed, value);
        assertThat(spark.sql("SELECT 1").count()).isOne();
    }

    @Test
    void referencePageIsCurrent() throws IOException {
        StringBuilder page = new StringBuilder("""
                # Settings

                <!-- Generated from Settings.java: mvn verify -Dregenerate -->

                Set these like any Spark SQL setting: with `--conf`, `SET` or `spark.conf.set`. All can change in a
                running session. A bad value is refused when it is set.

                | Setting | Default | Allowed | Meaning |
                |---|---|---|---|
                """);
        for (Setting<?> setting : Settings.all()) {
            page.append("| `%s` | %s | %s | %s |\n"
                    .formatted(setting.key(), setting.defaultText(), setting.allowed(), setting.description()));
        }
        Path file = TestSpark.projectRoot().resolve("docs/settings.md");
        if (System.getProperty("regenerate") != null) {
            Files.writeString(file, page);
        }
        assertThat(file).hasContent(page.toString());
    }
}

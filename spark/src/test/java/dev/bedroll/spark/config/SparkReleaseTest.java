package dev.bedroll.spark.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparkReleaseTest {
    @Test
    void theJarFitsTheSparkThatItWasBuiltWith() {
        assertThat(SparkRelease.mismatch(org.apache.spark.package$.MODULE$.SPARK_VERSION()))
                .isEmpty();
        assertThat(SparkRelease.mismatch(SparkRelease.builtFor() + ".9-vendor-1"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"3.5.6", "4.30.0", "4.10.1", "5.0.0"})
    void anotherSparkGetsOneLine(String running) {
        assertThat(SparkRelease.mismatch(running).orElseThrow())
                .contains("is for Spark " + SparkRelease.builtFor(), "Spark is " + running)
                .hasLineCount(1);
    }
}

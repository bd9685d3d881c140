package dev.bedroll.bench.micro;

import dev.bedroll.cli.engine.EmbeddedSpark;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** The Spark of a microbenchmark's process. */
final class MicroSpark {
    private MicroSpark() {}

    static SparkSession start() {
        return EmbeddedSpark.newSession(Map.of("spark.master", "local[1]"));
    }
}

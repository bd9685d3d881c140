package dev.bedroll.spark.config;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The Spark release that this jar was built for. It touches nothing of Spark, so it works on any. */
public final class SparkRelease {
    private SparkRelease() {}

    /** Such as {@code 4.3}. */
    public static String builtFor() {
        try (InputStream text = requireNonNull(SparkRelease.class.getResourceAsStream("spark-release"))) {
            return new String(text.readAllBytes(), StandardCharsets.US_ASCII).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What to tell the user, if this jar does not fit the Spark with that version. */
    public static Optional<String> mismatch(String running) {
        String built = builtFor();
        return running.startsWith(built + ".")
                ? Optional.empty()
                : Optional.of("Bedroll is off: this jar is for Spark " + built + ", but Spark is " + running
                        + ". There is one bedroll-spark-4.x_2.13 for each of Spark 4.0 to 4.3.");
    }
}

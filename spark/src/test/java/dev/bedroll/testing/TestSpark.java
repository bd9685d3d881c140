package dev.bedroll.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bedroll.BedrollExtensions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;

/** The one Spark context that all tests share. Each test gets a session of its own, with its own settings and views. */
public final class TestSpark {
    private static final Path SCRATCH = scratch();
    private static final SparkSession ROOT = SparkSession.builder()
            .master("local[2]")
            .config("spark.sql.extensions", BedrollExtensions.class.getName())
            .config("spark.ui.enabled", "false")
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.warehouse.dir", SCRATCH.resolve("warehouse").toString())
            .config("spark.sql.shuffle.partitions", "3")
            .config("spark.sql.planChangeValidation", "true")
            .config("spark.sql.artifact.isolation.enabled", "false")
            // Spark would hide generated code that does not compile by interpreting instead.
            .config("spark.sql.codegen.fallback", "false")
            .config("spark.sql.codegen.factoryMode", "CODEGEN_ONLY")
            .config("spark.hadoop.fs.file.impl", QuickLocalFileSystem.class.getName())
            .getOrCreate();

    private TestSpark() {}

    /** A fresh session, which is also made the calling thread's active one. */
    public static SparkSession newSession() {
        SparkSession session = ROOT.newSession();
        SparkSession.setActiveSession(session);
        return session;
    }

    /** An empty folder that goes when the tests end. */
    public static Path newFolder() {
        try {
            return Files.createTempDirectory(SCRATCH, "data");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The project's top folder. */
    public static Path projectRoot() {
        return Path.of(System.getProperty("bedroll.root"));
    }

    /** A folder of real files from other projects, kept beside the checkout. Skips the test where it is absent. */
    public static Path realData(String name) {
        Path folder = projectRoot().resolveSibling("shared/data").resolve(name);
        assumeTrue(Files.isDirectory(folder), () -> folder + " is absent");
        return folder;
    }

    private static Path scratch() {
        return org.apache.spark.util.Utils.createTempDir().toPath();
    }
}

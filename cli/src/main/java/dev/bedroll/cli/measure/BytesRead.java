package dev.bedroll.cli.measure;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.StorageStatistics;

/**
 * Counts the bytes that this process reads. Spark's input metrics will not do: they miss Parquet's vectored reads.
 *
 * <p>Linux counts every read, also of shuffle files and by native code. Elsewhere we count what goes through Hadoop's
 * file systems, which is Spark's table files.
 */
public final class BytesRead {
    private static final Path KERNEL_COUNTERS = Path.of("/proc/self/io");
    private static final String COUNTER = "rchar:";

    private BytesRead() {}

    /** Whether reads that do not go through Hadoop are counted too. */
    public static boolean coversWholeProcess() {
        return Files.isReadable(KERNEL_COUNTERS);
    }

    /** The settings that a session needs if its reads are to be counted. */
    public static Map<String, String> settings() {
        return coversWholeProcess() ? Map.of() : settingsForHadoop();
    }

    static long soFar() {
        return coversWholeProcess() ? byProcess() : throughHadoop();
    }

    static Map<String, String> settingsForHadoop() {
        return Map.of("parquet.hadoop.vectored.io.enabled", "false");
    }

    static long throughHadoop() {
        long total = 0;
        for (StorageStatistics statistics :
                (Iterable<StorageStatistics>) FileSystem.getGlobalStorageStatistics()::iterator) {
            total += Objects.requireNonNullElse(statistics.getLong("bytesRead"), 0L);
        }
        return total;
    }

    private static long byProcess() {
        try (Stream<String> lines = Files.lines(KERNEL_COUNTERS)) {
            return lines.filter(line -> line.startsWith(COUNTER))
                    .mapToLong(line ->
                            Long.parseLong(line.substring(COUNTER.length()).strip()))
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.bedroll.bench.engine;

import static java.util.stream.Collectors.joining;

import dev.bedroll.bench.workload.Table;
import dev.bedroll.bench.workload.Tables;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.spark.util.Utils;

/**
 * Generates tables when they are first needed. A table's file name holds a digest of all that went into it, so a change
 * to its SQL or to its sources makes a new one. It gets that name only when it is whole.
 */
public final class TableCache {
    private final Tables tables;
    private final BigDecimal scale;
    private final Path folder;
    private final Consumer<String> progress;

    public TableCache(Tables tables, BigDecimal scale, Path cache, Consumer<String> progress) {
        this.tables = tables;
        this.scale = scale;
        this.folder = cache.toAbsolutePath()
                .resolve("scale-" + scale.stripTrailingZeros().toPlainString());
        this.progress = progress;
    }

    Tables tables() {
        return tables;
    }

    /** The table's Parquet file, or its folder if it is partitioned. */
    public Path pathOf(Table table) {
        Path path = folder.resolve(table.name() + "-" + digest(table) + ".parquet");
        if (!Files.exists(path)) {
            try {
                generate(table, path);
            } catch (IOException e) {
                throw new UncheckedIOException("cannot write " + path + ": " + e, e);
            }
        }
        return path;
    }

    private String digest(Table table) {
        List<String> sources =
                tables.sourcesOf(table).stream().map(this::digest).toList();
        return DigestUtils.sha256Hex(table.sql() + table.options() + sources).substring(0, 12);
    }

    private void generate(Table table, Path path) throws IOException {
        Files.createDirectories(folder);
        // Spark removes this folder if the process is stopped.
        File scratch = Utils.createTempDir(folder.toString(), "unfinished");
        try (DuckDb duck = new DuckDb(Engines.CORES)) {
            tables.sourcesOf(table).forEach(source -> duck.createView(source.name(), pathOf(source)));
            progress.accept("Generating " + path);
            // With asynchronous writes, DuckDB 2.0 can deadlock when a COPY fails.
            duck.execute("SET async_threads = 0");
            duck.execute("CREATE MACRO scaled(n) AS greatest(1, round(n::BIGINT * %s::DOUBLE))::BIGINT"
                    .formatted(scale.toPlainString()));
            TpchRows.createFor(table.sql(), scale.doubleValue(), duck);
            Path unfinished = scratch.toPath().resolve(path.getFileName());
            String options =
                    table.options().stream().map(option -> ", " + option).collect(joining());
            duck.execute(
                    "COPY (%s) TO %s (FORMAT parquet%s)".formatted(table.sql(), DuckDb.literal(unfinished), options));
            publish(unfinished, path);
        } finally {
            Utils.deleteRecursively(scratch);
        }
    }

    private static void publish(Path unfinished, Path path) throws IOException {
        try {
            Files.move(unfinished, path, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // Another run may have finished the same table first.
            if (!Files.exists(path)) {
                throw e;
            }
        }
    }
}

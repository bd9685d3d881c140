package dev.bedroll.bench.engine;

import dev.bedroll.bench.workload.Case;
import dev.bedroll.bench.workload.Query;
import dev.bedroll.bench.workload.Table;
import dev.bedroll.bench.workload.Tables;
import dev.bedroll.bench.workload.Variant;
import dev.bedroll.bench.workload.View;
import dev.bedroll.cli.engine.SparkOptions;
import dev.bedroll.cli.measure.BytesRead;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.config.SparkRelease;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;

/** Spark and DuckDB, on the same number of cores and over the same files. */
public final class Engines implements AutoCloseable {
    public static final int CORES = 2;
    private static final int EXECUTOR_MEGABYTES = 2048;

    private final TableCache cache;
    private final Map<String, String> userSettings;
    private final DuckDb duck = new DuckDb(CORES);

    public Engines(TableCache cache, Map<String, String> userSettings) {
        this.cache = cache;
        this.userSettings = userSettings;
    }

    /** With {@code cluster}, Spark has one executor process for each core. */
    public static SparkSession startSpark(SparkOptions options, boolean cluster) {
        Map<String, String> defaults = new HashMap<>(BytesRead.settings());
        defaults.put("spark.master", "local[" + CORES + "]");
        if (cluster) {
            defaults.put("spark.master", "local-cluster[" + CORES + ",1," + EXECUTOR_MEGABYTES + "]");
            defaults.put("spark.executor.memory", EXECUTOR_MEGABYTES + "m");
            defaults.put("spark.executor.extraClassPath", System.getProperty("java.class.path"));
        }
        return options.newSession(defaults);
    }

    /** What this build lacks for {@code query}, if anything. */
    public static Optional<String> lack(Query query, Tables tables) {
        for (String keyword : List.of("UNNEST", "ASOF")) {
            if (query.variant() != Variant.DUCK
                    && Tables.words(query.sql()).contains(keyword)
                    && SparkRelease.builtFor().compareTo("4.3") < 0) {
                return Optional.of(keyword + " needs --spark 4.3");
            }
        }
        return tables.tablesIn(query.sql()).stream()
                .filter(table -> !Lakes.isHere(table.format()))
                .findFirst()
                .map(table -> table.format() + " needs --spark 4.1");
    }

    /** Sets up what {@code query} needs, and generates its tables if the cache lacks them. */
    public Runner prepare(Case benchCase, Query query) {
        List<Table> tables = cache.tables().tablesIn(query.sql());
        if (query.variant() == Variant.DUCK) {
            tables.forEach(table -> duck.createView(table.name(), cache.pathOf(table)));
            return new DuckRunner(duck, query.sql());
        }

        SparkSession session = cache.newSession(tables);
        benchCase.settings().forEach((key, value) -> session.conf().set(key, userSettings.getOrDefault(key, value)));
        if (query.variant() != Variant.BEDROLL && query.variant() != Variant.FLOOR) {
            session.conf().set(Settings.ENABLED.key(), false);
        }
        tables.forEach(table -> cache.addView(session, table));
        for (View view : cache.tables().viewsIn(query.sql())) {
            session.read()
                    .schema(view.schema())
                    .parquet(cache.pathOf(view.table()).toString())
                    .createOrReplaceTempView(view.name());
        }
        return query.variant() == Variant.FLOOR
                ? new FloorRunner(session, query.sql())
                : new SparkRunner(session, query.sql());
    }

    public String versions() {
        return "Spark " + org.apache.spark.package$.MODULE$.SPARK_VERSION() + ", DuckDB "
                + duck.query("SELECT version()").get(0)[0];
    }

    @Override
    public void close() {
        duck.close();
    }
}

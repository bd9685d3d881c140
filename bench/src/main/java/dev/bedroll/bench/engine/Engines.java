package dev.bedroll.bench.engine;

import dev.bedroll.bench.workload.Case;
import dev.bedroll.bench.workload.Query;
import dev.bedroll.bench.workload.Table;
import dev.bedroll.bench.workload.Variant;
import dev.bedroll.bench.workload.View;
import dev.bedroll.cli.engine.SparkOptions;
import dev.bedroll.cli.measure.BytesRead;
import dev.bedroll.spark.config.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** Spark and DuckDB, on the same number of cores and over the same files. */
public final class Engines implements AutoCloseable {
    public static final int CORES = 2;
    private static final int EXECUTOR_MEGABYTES = 2048;

    private final TableCache cache;
    private final SparkSession spark;
    private final Map<String, String> userSettings;
    private final DuckDb duck = new DuckDb(CORES);

    /** With {@code cluster}, Spark has one executor process for each core. */
    public Engines(TableCache cache, SparkOptions options, boolean cluster) {
        Map<String, String> defaults = new HashMap<>(BytesRead.settings());
        defaults.put("spark.master", "local[" + CORES + "]");
        if (cluster) {
            defaults.put("spark.master", "local-cluster[" + CORES + ",1," + EXECUTOR_MEGABYTES + "]");
            defaults.put("spark.executor.memory", EXECUTOR_MEGABYTES + "m");
            defaults.put("spark.executor.extraClassPath", System.getProperty("java.class.path"));
        }
        this.cache = cache;
        this.spark = options.newSession(defaults);
        this.userSettings = options.settings();
    }

    /** Sets up what {@code query} needs, and generates its tables if the cache lacks them. */
    public Runner prepare(Case benchCase, Query query) {
        List<Table> tables = cache.tables().tablesIn(query.sql());
        if (query.variant() == Variant.DUCK) {
            tables.forEach(table -> duck.createView(table.name(), cache.pathOf(table)));
            return new DuckRunner(duck, query.sql());
        }

        SparkSession session = spark.newSession();
        SparkSession.setActiveSession(session);
        benchCase.settings().forEach((key, value) -> session.conf().set(key, userSettings.getOrDefault(key, value)));
        if (query.variant() != Variant.BEDROLL && query.variant() != Variant.FLOOR) {
            session.conf().set(Settings.ENABLED.key(), false);
        }
        for (Table table : tables) {
            session.read().parquet(cache.pathOf(table).toString()).createOrReplaceTempView(table.name());
        }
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
        return "Spark " + spark.version() + ", DuckDB "
                + duck.query("SELECT version()").get(0)[0];
    }

    @Override
    public void close() {
        duck.close();
    }
}

package dev.bedroll.spark.estimate;

import dev.bedroll.core.shuffle.TaskCounts;
import dev.bedroll.spark.config.Settings;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/** The size of the cluster that a query will run on. */
public final class Cluster {
    private Cluster() {}

    /** How many tasks fill the cluster once, as set or else as found. */
    public static int slots(SparkSession session) {
        SparkContext context = session.sparkContext();
        return Settings.TARGET_PARTITIONS
                .get()
                .orElseGet(() -> context.isLocal()
                        ? context.defaultParallelism()
                        : slots(
                                context.getConf(),
                                context.defaultParallelism(),
                                SQLConf.get().numShufflePartitions()));
    }

    /**
     * Counts the executors that were asked for, since few may be {@code up} when a query is planned.
     *
     * @param unbounded stands in where dynamic allocation has no limit
     */
    static int slots(SparkConf conf, int up, int unbounded) {
        long cpusPerTask = (long) Math.ceil(conf.getDouble("spark.task.cpus", 1));
        long perExecutor = Math.max(1, conf.getInt("spark.executor.cores", 1) / cpusPerTask);
        long requested;
        if (conf.getBoolean("spark.dynamicAllocation.enabled", false)) {
            int most = conf.getInt("spark.dynamicAllocation.maxExecutors", Integer.MAX_VALUE);
            requested = most == Integer.MAX_VALUE ? unbounded : most * perExecutor;
        } else {
            requested = Math.max(
                    conf.getInt("spark.executor.instances", 0) * perExecutor,
                    conf.getInt("spark.cores.max", 0) / cpusPerTask);
        }
        return (int) Math.min(TaskCounts.MAX_TASKS, Math.max(up, requested));
    }
}

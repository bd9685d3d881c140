package dev.bedroll.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/** The tasks that really ran. */
public final class TaskLog extends SparkListener {
    private final Map<Integer, List<Long>> rowsReadByStage = new TreeMap<>();

    private TaskLog() {}

    /** For each stage that {@code action} runs, in order, the rows that each of its tasks read from a source. */
    public static List<List<Long>> of(SparkSession spark, Runnable action) throws TimeoutException {
        SparkContext context = spark.sparkContext();
        TaskLog log = new TaskLog();
        context.listenerBus().waitUntilEmpty();
        context.addSparkListener(log);
        try {
            action.run();
            context.listenerBus().waitUntilEmpty();
        } finally {
            context.removeSparkListener(log);
        }
        return List.copyOf(log.rowsReadByStage.values());
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd task) {
        rowsReadByStage
                .computeIfAbsent(task.stageId(), stage -> new ArrayList<>())
                .add(task.taskMetrics().inputMetrics().recordsRead());
    }
}

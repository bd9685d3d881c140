package dev.bedroll.cli.measure;

import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/** Measures one piece of work. The counters are the process's, so nothing else may run meanwhile. */
public final class Meter {
    private static final Duration EVENT_TIMEOUT = Duration.ofMinutes(1);

    private Meter() {}

    /** Measures work that does not run on Spark. */
    public static <T> Measured<T> measure(Supplier<T> work) {
        long bytesBefore = BytesRead.soFar();
        long start = System.nanoTime();
        T result = work.get();
        Duration time = Duration.ofNanos(System.nanoTime() - start);
        return new Measured<>(result, new Cost(time, Duration.ZERO, BytesRead.soFar() - bytesBefore, 0, 0));
    }

    /** Measures work in {@code session}, which must have {@link BytesRead#settings}. */
    public static <T> Measured<T> measure(SparkSession session, Supplier<T> work) {
        SparkSession.setActiveSession(session);
        SparkContext context = session.sparkContext();
        TaskTotals tasks = new TaskTotals();
        awaitEvents(context);
        context.addSparkListener(tasks);
        try {
            Measured<T> measured = measure(work);
            awaitEvents(context);
            return new Measured<>(measured.result(), tasks.addTo(measured.cost()));
        } finally {
            context.removeSparkListener(tasks);
        }
    }

    private static void awaitEvents(SparkContext context) {
        try {
            context.listenerBus().waitUntilEmpty(EVENT_TIMEOUT.toMillis());
        } catch (TimeoutException e) {
            throw new IllegalStateException("Spark did not deliver its task metrics", e);
        }
    }

    private static final class TaskTotals extends SparkListener {
        private long millis;
        private long bytesShuffled;
        private long rowsScanned;
        private long mostRowsScanned;

        @Override
        public synchronized void onTaskEnd(SparkListenerTaskEnd task) {
            TaskMetrics metrics = task.taskMetrics();
            if (metrics != null) {
                millis += metrics.executorRunTime();
                bytesShuffled += metrics.shuffleWriteMetrics().bytesWritten();
                long rows = metrics.inputMetrics().recordsRead();
                rowsScanned += rows;
                mostRowsScanned = Math.max(mostRowsScanned, rows);
            }
        }

        synchronized Cost addTo(Cost cost) {
            double share = rowsScanned == 0 ? 0 : (double) mostRowsScanned / rowsScanned;
            return new Cost(cost.time(), Duration.ofMillis(millis), cost.bytesRead(), bytesShuffled, share);
        }
    }
}

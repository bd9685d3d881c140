package dev.bedroll.cli.run;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * An RDD's rows in order, while its tasks still run, on a Spark whose tasks run in this process. Spark's own iterator
 * would compute one partition at a time and hold all of it.
 *
 * <p>Each partition is a job that hands its rows over through a {@link RowChannel}, and waits when that is full. Jobs
 * start in order, and never more of them than Spark can run at once, so the one that we wait for always has a core.
 */
final class RowStream implements Iterator<InternalRow>, AutoCloseable {
    /** How far tasks may run ahead of the reader, in partitions for each core. */
    private static final int LOOKAHEAD = 4;

    private final JavaRDD<InternalRow> rdd;
    private final String jobGroup = UUID.randomUUID().toString();
    private final int cores;
    private final ExecutorService jobs;
    private final Deque<RowChannel> channels = new ArrayDeque<>();
    private int partitionsStarted;
    private Iterator<InternalRow> batch = Collections.emptyIterator();

    RowStream(RDD<InternalRow> rdd) {
        SparkContext context = rdd.context();
        this.rdd = rdd.toJavaRDD();
        this.cores = Math.max(
                1,
                context.maxNumConcurrentTasks(context.resourceProfileManager().defaultResourceProfile()));
        this.jobs = Executors.newFixedThreadPool(cores);
    }

    @Override
    public boolean hasNext() {
        while (!batch.hasNext()) {
            while (partitionsStarted < rdd.getNumPartitions() && channels.size() < LOOKAHEAD * cores) {
                start(partitionsStarted++);
            }
            if (channels.isEmpty()) {
                return false;
            }
            batch = channels.getFirst().receive().iterator();
            if (!batch.hasNext()) {
                channels.removeFirst().close();
            }
        }
        return true;
    }

    @Override
    public InternalRow next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return batch.next();
    }

    private void start(int partition) {
        RowChannel channel = RowChannel.open();
        UUID channelId = channel.id();
        JavaRDD<Boolean> sender = rdd.mapPartitions(rows -> {
            RowChannel.send(channelId, rows);
            return Collections.emptyIterator();
        });
        channels.addLast(channel);
        jobs.execute(() -> {
            try {
                rdd.context().setJobGroup(jobGroup, "partition " + partition + " of the result", true);
                sender.collectPartitions(new int[] {partition});
                channel.finish(null);
            } catch (Throwable failure) { // The reader throws it, and would otherwise wait for ever.
                channel.finish(failure);
            }
        });
    }

    /** Stops the tasks that still run. */
    @Override
    public void close() {
        jobs.shutdownNow();
        if (!channels.isEmpty()) {
            rdd.context().cancelJobGroupAndFutureJobs(jobGroup);
            channels.forEach(RowChannel::close);
        }
    }
}

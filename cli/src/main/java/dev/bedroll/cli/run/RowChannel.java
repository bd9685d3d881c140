package dev.bedroll.cli.run;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Carries one task's rows to a reader in the same process, in batches. A task is serialized, so it finds it by id. */
final class RowChannel implements AutoCloseable {
    private static final int BATCH_BYTES = 64 * 1024;
    private static final int MAX_WAITING_BATCHES = 4;
    private static final Map<UUID, RowChannel> OPEN = new ConcurrentHashMap<>();

    private final UUID id = UUID.randomUUID();
    private final BlockingQueue<List<InternalRow>> batches = new LinkedBlockingQueue<>();
    /** Bounds the sender alone, so that the end can always be added without waiting. */
    private final Semaphore room = new Semaphore(MAX_WAITING_BATCHES);

    private volatile @Nullable Throwable failure;
    private volatile boolean sentRows;

    private RowChannel() {}

    static RowChannel open() {
        RowChannel channel = new RowChannel();
        OPEN.put(channel.id, channel);
        return channel;
    }

    UUID id() {
        return id;
    }

    /** Called by the task. The rows are unsafe ones, as every plan's are. */
    static void send(UUID id, Iterator<InternalRow> rows) throws InterruptedException {
        if (find(id).sentRows) {
            throw new IllegalStateException(
                    "a task failed after some of its rows were printed, so it cannot run again");
        }
        while (rows.hasNext()) {
            List<InternalRow> batch = new ArrayList<>();
            for (long bytes = 0; bytes < BATCH_BYTES && rows.hasNext(); ) {
                UnsafeRow row = ((UnsafeRow) rows.next()).copy();
                batch.add(row);
                bytes += row.getSizeInBytes();
            }
            RowChannel channel = find(id);
            channel.room.acquire();
            channel.sentRows = true;
            channel.batches.add(batch);
        }
    }

    private static RowChannel find(UUID id) {
        RowChannel channel = OPEN.get(id);
        if (channel == null) {
            throw new CancellationException("the reader has gone");
        }
        return channel;
    }

    /** Called when the task's job has ended, with its failure if it had one. */
    void finish(@Nullable Throwable jobFailure) {
        failure = jobFailure;
        batches.add(List.of());
    }

    /** Waits for the next batch. It is empty at the end. */
    List<InternalRow> receive() {
        try {
            List<InternalRow> batch = batches.take();
            room.release();
            if (batch.isEmpty() && failure != null) {
                throw new RuntimeException(failure);
            }
            return batch;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("interrupted while waiting for rows");
        }
    }

    /** A sender that waits is let go, and then finds the channel gone. */
    @Override
    public void close() {
        OPEN.remove(id);
        room.release();
    }
}

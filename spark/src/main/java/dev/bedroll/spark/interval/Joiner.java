package dev.bedroll.spark.interval;

import dev.bedroll.core.interval.Intervals;
import dev.bedroll.core.interval.Sweep;
import dev.bedroll.spark.catalyst.Conditions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import scala.collection.Iterator;

/** Runs one task's probe rows past a build table, a batch at a time, and hands out the pairs one by one. */
public final class Joiner {
    private static final long MAX_BATCH_BYTES = 32 << 20;

    private final BuildTable table;
    private final Iterator<InternalRow> input;
    private final RangeReader reader;
    private final UnsafeProjection toUnsafe;
    private final Conditions residual;
    private final Sweep sweep;
    private final UnsafeRow probe;
    private final UnsafeRow build;
    private final boolean buildIsLeft;
    private final JoinedRow pair;

    private final RowStore batchRows = new RowStore();
    private final Intervals batch = new Intervals();
    private int[] batchBounds = {0};
    private int key;
    private int nextProbe;
    private boolean seeking;

    Joiner(JoinTask task, BuildTable table, Iterator<InternalRow> input, int partition) {
        this.table = table;
        this.input = input;
        this.reader = new RangeReader(task.probe());
        this.toUnsafe = UnsafeProjection.create(task.probeSchema());
        this.residual = new Conditions(task.residual(), partition);
        this.sweep = new Sweep(table.intervals);
        this.probe = new UnsafeRow(task.probeSchema().length());
        this.build = new UnsafeRow(task.buildWidth());
        this.buildIsLeft = task.buildIsLeft();
        this.pair = new JoinedRow(left(), right());
    }

    /** Moves to the next pair, or returns false if there is none. */
    public boolean advance() {
        do {
            for (int match = seeking ? sweep.next() : -1; match >= 0; match = sweep.next()) {
                table.rows.point(build, table.intervals.payload(match));
                if (residual.hold(pair)) {
                    return true;
                }
            }
            seeking = seekNextProbe();
        } while (seeking);
        return false;
    }

    public UnsafeRow left() {
        return buildIsLeft ? build : probe;
    }

    public UnsafeRow right() {
        return buildIsLeft ? probe : build;
    }

    private boolean seekNextProbe() {
        if (nextProbe == batch.size() && !readBatch()) {
            return false;
        }
        while (nextProbe == batchBounds[key + 1]) {
            key++;
            batch.sort(batchBounds[key], batchBounds[key + 1]);
            sweep.reset(table.bounds[key], table.bounds[key + 1]);
        }
        batchRows.point(probe, batch.payload(nextProbe));
        sweep.seek(batch.start(nextProbe), batch.end(nextProbe));
        nextProbe++;
        return true;
    }

    private boolean readBatch() {
        batch.clear();
        batchRows.clear();
        nextProbe = 0;
        while (table.keys.size() > 0
                && batchRows.bytes() + (long) batch.size() * Intervals.BYTES_EACH < MAX_BATCH_BYTES
                && input.hasNext()) {
            InternalRow row = input.next();
            int group = reader.read(row) ? table.keys.find(reader.key()) : -1;
            if (group >= 0) {
                batch.add(
                        group,
                        reader.start(),
                        reader.end(),
                        batchRows.add(row instanceof UnsafeRow unsafe ? unsafe : toUnsafe.apply(row)));
            }
        }
        batchBounds = batch.gather(table.keys.size());
        key = -1;
        return batch.size() > 0;
    }
}

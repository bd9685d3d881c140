package dev.bedroll.spark.range.match;

import static java.util.Objects.requireNonNull;

import dev.bedroll.core.interval.Intervals;
import dev.bedroll.spark.range.block.Blocks;
import java.util.Iterator;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;

/**
 * Feeds a join its input. A build side that does not fit in memory is taken a table at a time. All the probes pass
 * each table, and wait on disk for the next with a note of whether they have found a match.
 */
final class Passes {
    private final TaskContext context = TaskContext.get();
    private final MatchSpec spec;
    private Iterator<byte[]> build;
    private final Reservation memory = new Reservation(context);
    private Iterator<byte[]> probes;
    private final @Nullable BuildTable broadcast;
    private @Nullable Spool spool;
    private long tableBytes;

    /** The tables of a rehearsal so far. */
    private @Nullable Spool rehearsed;

    private boolean wantsRehearsal;

    Passes(MatchSpec spec, Inputs inputs) {
        this.spec = spec;
        this.probes = inputs.probes;
        this.build = inputs.build;
        this.broadcast = inputs.broadcast;
        this.wantsRehearsal =
                spec.goal() instanceof Goal.Nearest goal && goal.nearness().only();
    }

    /** Starts a pass. The table before must be out of use. */
    BuildTable nextTable() {
        if (broadcast != null) {
            return broadcast;
        }
        if (spool != null) {
            probes = rewind(spool);
        }
        if (rehearsed != null && !build.hasNext()) {
            build = rewind(rehearsed);
            rehearsed = null;
        }
        // It asks for half as much again, to leave that for the probes and for the operators above.
        BuildTable table = BuildTable.load(build, (rows, bytes) -> {
            tableBytes = bytes;
            return memory.growTo(bytes + bytes / 2) && rows < Math.min(spec.maxBuildRows(), Intervals.MAX_SIZE / 8);
        });
        memory.shrinkTo(tableBytes);
        context.taskMetrics().incPeakExecutionMemory(spool == null ? tableBytes : 0);
        if (wantsRehearsal && build.hasNext()) {
            rehearsed = new Spool(context);
        }
        wantsRehearsal = false;
        if (rehearsed != null) {
            table.rows.all().forEach(rehearsed::write);
        }
        spool = build.hasNext() || rehearsed != null ? new Spool(context) : null;
        return table;
    }

    private Spool rewind(Spool written) {
        long spilled = written.rewind();
        spec.metrics().get(JoinMetrics.SPILLED).add(spilled);
        context.taskMetrics().incDiskBytesSpilled(spilled);
        return written;
    }

    /**
     * Where only the one nearest match may come out, no table can know that it has that. So all tables are first passed
     * in a rehearsal, in which the probes learn how near it is.
     */
    boolean isRehearsal() {
        return rehearsed != null;
    }

    Iterator<byte[]> probes() {
        return probes;
    }

    boolean isLast() {
        return spool == null;
    }

    /** Keeps probes that have passed this table for the next. */
    void keep(Blocks passed) {
        passed.all().forEach(requireNonNull(spool)::write);
    }

    void release() {
        memory.shrinkTo(0);
    }
}

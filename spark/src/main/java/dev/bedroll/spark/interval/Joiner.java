package dev.bedroll.spark.interval;

import static java.util.Objects.requireNonNull;

import dev.bedroll.spark.catalyst.Conditions;
import java.util.Arrays;
import java.util.Collections;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * Runs one task of a join and hands out its rows one by one. Each batch of probes gives its pairs first, and then the
 * rows that come out alone. Generated code calls it.
 */
public final class Joiner {
    private enum Phase {
        NEXT_TABLE,
        NEXT_BATCH,
        PAIRS,
        LONE_PROBES,
        LONE_BUILDS,
        DONE
    }

    private final TaskContext context = TaskContext.get();
    private final JoinTask task;
    private final JoinKind kind;
    private final Passes passes;
    private final ProbeBatch batch = new ProbeBatch(context);
    private final Conditions residual;

    private final UnsafeRow probe;
    private final UnsafeRow build;
    private final JoinedRow pair;
    private final byte[] nulls;

    private Phase phase = Phase.NEXT_TABLE;
    private BuildTable table = BuildTable.load(Collections.emptyIterator(), (rows, bytes) -> true);
    private @Nullable Candidates candidates;
    private PrimitiveIterator.OfLong lone = LongStream.empty().iterator();

    // The probe in hand.
    private byte[] probeBlock = {};
    private int probeRecord;

    Joiner(JoinTask task, Passes passes) {
        this.task = task;
        this.kind = task.kind();
        this.passes = passes;
        this.residual = Conditions.onRows(task.residual(), context.partitionId());
        this.probe = new UnsafeRow(task.probeWidth());
        this.build = new UnsafeRow(task.buildWidth());
        this.pair = new JoinedRow(probe, build);
        // A row is null wherever its leading bits are set.
        this.nulls = new byte[2 * Long.BYTES * Math.max(task.probeWidth(), task.buildWidth())];
        Arrays.fill(nulls, (byte) -1);
    }

    /** Moves to the next row, or returns false if there is none. */
    public boolean advance() {
        while (true) {
            if (phase == Phase.PAIRS && nextPair()) {
                return true;
            }
            switch (phase) {
                case NEXT_TABLE -> nextTable();
                case NEXT_BATCH -> nextBatch();
                case PAIRS -> endBatch();
                case LONE_PROBES, LONE_BUILDS -> {
                    if (phase == Phase.LONE_PROBES ? nextLoneProbe() : nextLoneBuild()) {
                        return true;
                    }
                }
                case DONE -> {
                    return false;
                }
            }
        }
    }

    /** The probe side's payload, or nulls. The object is always the same. */
    public UnsafeRow probe() {
        return probe;
    }

    /** As {@link #probe}. It is undefined for a kind of join that gives no pairs. */
    public UnsafeRow build() {
        return build;
    }

    /** Whether the probe row has a match. */
    public boolean matched() {
        return (Block.flags(probeBlock, probeRecord) & Block.MATCHED) != 0;
    }

    byte[] probeBlock() {
        return probeBlock;
    }

    int probeRecord() {
        return probeRecord;
    }

    private void nextTable() {
        table = passes.nextTable();
        candidates = new Candidates(task, batch, table);
        phase = Phase.NEXT_BATCH;
    }

    private void nextBatch() {
        // A semi join's probes may come marked as matched, so only an inner join can do without them.
        boolean pointless = kind == JoinKind.INNER && table.index.size() == 0 && passes.isLast();
        if (!pointless && batch.read(passes.probes(), table)) {
            requireNonNull(candidates).restart();
            phase = Phase.PAIRS;
        } else {
            lone = kind == JoinKind.FULL
                    ? table.rows.addresses()
                    : LongStream.empty().iterator();
            probe.pointTo(nulls, nulls.length);
            phase = Phase.LONE_BUILDS;
        }
    }

    private boolean nextPair() {
        Candidates pairs = requireNonNull(candidates);
        while (pairs.next()) {
            pointAtProbe(pairs.probe());
            if (kind.givesPairs() || !task.residual().isEmpty()) {
                DeferredFailure.check(probe);
            }
            if (accept(pairs.build())) {
                if (kind.givesPairs()) {
                    return true;
                }
                pairs.skipProbe();
            }
        }
        return false;
    }

    private boolean accept(long match) {
        byte[] block = table.rows.blockOf(match);
        int record = Blocks.recordOf(match);
        // Two copies that are both away from home have met in an earlier range.
        if ((Block.flags(block, record) & Block.flags(probeBlock, probeRecord) & Block.AWAY) != 0) {
            return false;
        }
        Block.pointAtPayload(block, record, build);
        if (!residual.hold(pair)) {
            return false;
        }
        if (kind != JoinKind.INNER) {
            Block.addFlags(probeBlock, probeRecord, Block.MATCHED);
        }
        if (kind == JoinKind.FULL) {
            Block.addFlags(block, record, Block.MATCHED);
        }
        return true;
    }

    private void pointAtProbe(long address) {
        probeBlock = batch.rows.blockOf(address);
        probeRecord = Blocks.recordOf(address);
        Block.pointAtPayload(probeBlock, probeRecord, probe);
    }

    private void endBatch() {
        context.killTaskIfInterrupted();
        if (!passes.isLast()) {
            passes.keep(batch.rows);
        }
        boolean givesLoneProbes = passes.isLast() && kind != JoinKind.INNER;
        lone = givesLoneProbes ? batch.rows.addresses() : LongStream.empty().iterator();
        build.pointTo(nulls, nulls.length);
        phase = Phase.LONE_PROBES;
    }

    private boolean nextLoneProbe() {
        while (lone.hasNext()) {
            pointAtProbe(lone.nextLong());
            if ((Block.flags(probeBlock, probeRecord) & Block.CROSSES) == 0 && kind.givesAlone(matched())) {
                DeferredFailure.check(probe);
                return true;
            }
        }
        phase = Phase.NEXT_BATCH;
        return false;
    }

    private boolean nextLoneBuild() {
        while (lone.hasNext()) {
            long address = lone.nextLong();
            byte[] block = table.rows.blockOf(address);
            if ((Block.flags(block, Blocks.recordOf(address)) & (Block.CROSSES | Block.MATCHED)) == 0) {
                Block.pointAtPayload(block, Blocks.recordOf(address), build);
                return true;
            }
        }
        endPass();
        return false;
    }

    /** Lets go of everything that refers to the table. */
    private void endPass() {
        table = BuildTable.load(Collections.emptyIterator(), (rows, bytes) -> true);
        candidates = null;
        lone = LongStream.empty().iterator();
        batch.release();
        passes.release();
        phase = passes.isLast() ? Phase.DONE : Phase.NEXT_TABLE;
    }
}

package dev.bedroll.spark.interval;

import static java.util.Objects.requireNonNull;

import dev.bedroll.core.interval.Algorithm;
import dev.bedroll.core.interval.BuildIndex.Prober;
import dev.bedroll.core.interval.Intervals;
import dev.bedroll.core.interval.Matches;
import dev.bedroll.spark.catalyst.Conditions;
import java.util.Arrays;
import java.util.Collections;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * Runs one task of a join and hands out its rows one by one. Each batch of probes gives its pairs first, and then the
 * rows that come out alone. Generated code calls it.
 */
public final class Joiner {
    /** How many candidates are tried between looks at whether the task was cancelled, less 1. */
    private static final int CANCEL_CHECK_MASK = 0xFFFF;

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
    private final SQLMetric[] partitionsBy;

    private final UnsafeRow probe;
    private final UnsafeRow build;
    private final JoinedRow pair;
    private final byte[] nulls;

    private Phase phase = Phase.NEXT_TABLE;
    private BuildTable table = BuildTable.load(Collections.emptyIterator(), (rows, bytes) -> true);
    private @Nullable Prober prober;
    private PrimitiveIterator.OfLong lone = LongStream.empty().iterator();
    private int ticks;

    // The probe in hand: its key, its matches, and once it has a candidate its record.
    private int key;
    private int nextProbe;
    private @Nullable Matches matches;
    private boolean seeking;
    private boolean pointed;
    private byte[] probeBlock = {};
    private int probeRecord;

    Joiner(JoinTask task, Passes passes) {
        this.task = task;
        this.kind = task.kind();
        this.passes = passes;
        this.residual = new Conditions(task.residual(), context.partitionId());
        this.partitionsBy = Arrays.stream(Algorithm.values())
                .map(algorithm -> task.metrics().get(JoinMetrics.keyOf(algorithm)))
                .toArray(SQLMetric[]::new);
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
        prober = table.index.new Prober(task.model());
        phase = Phase.NEXT_BATCH;
    }

    private void nextBatch() {
        // A semi join's probes may come marked as matched, so only an inner join can do without them.
        boolean pointless = kind == JoinKind.INNER && table.index.size() == 0 && passes.isLast();
        if (!pointless && passes.probes().hasNext()) {
            batch.read(passes.probes(), table);
            key = -1;
            nextProbe = 0;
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
        do {
            Matches found = matches;
            for (long match; seeking && found != null && (match = found.next()) != Matches.NONE; ) {
                if (accept(match)) {
                    if (kind.givesPairs()) {
                        return true;
                    }
                    seeking = false;
                }
            }
            seeking = seekNextProbe();
        } while (seeking);
        return false;
    }

    private boolean accept(long match) {
        if ((++ticks & CANCEL_CHECK_MASK) == 0) {
            context.killTaskIfInterrupted();
        }
        if (!pointed) {
            pointAtProbe(batch.intervals.payload(nextProbe - 1));
            pointed = true;
        }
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

    private boolean seekNextProbe() {
        Intervals probes = batch.intervals;
        if (nextProbe == probes.size()) {
            return false;
        }
        if (nextProbe == batch.bound(key + 1)) {
            openNextKey();
        }
        requireNonNull(matches).seek(probes.start(nextProbe), probes.end(nextProbe));
        nextProbe++;
        pointed = false;
        return true;
    }

    private void openNextKey() {
        do {
            key++;
        } while (nextProbe == batch.bound(key + 1));
        Prober index = requireNonNull(prober);
        matches = index.open(key, batch.intervals, nextProbe, batch.bound(key + 1), !batch.isLast());
        partitionsBy[index.algorithm().ordinal()].add(1);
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
        prober = null;
        matches = null;
        lone = LongStream.empty().iterator();
        batch.release();
        passes.release();
        phase = passes.isLast() ? Phase.DONE : Phase.NEXT_TABLE;
    }
}

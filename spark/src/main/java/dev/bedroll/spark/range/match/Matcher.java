package dev.bedroll.spark.range.match;

import static java.util.Objects.requireNonNull;

import dev.bedroll.spark.range.block.Block;
import dev.bedroll.spark.range.block.Blocks;
import dev.bedroll.spark.range.block.DeferredFailure;
import dev.bedroll.spark.vector.Conditions;
import java.util.Arrays;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matches of one task's probes, and hands them out one by one. Each batch of probes gives its matches first,
 * and then the probes that are settled. It does not know what becomes of them: pairs, a filter or a count.
 */
public final class Matcher {
    /** What {@link #next} has come to. */
    public enum Event {
        /** {@link #probe} matches {@link #build}. */
        MATCH,
        /** {@link #probe} will have no more matches, and {@link #build} is nulls. */
        PROBE_SETTLED,
        /** {@link #build} has no match, and {@link #probe} is nulls. */
        LONE_BUILD,
        END
    }

    private enum Phase {
        NEXT_TABLE,
        NEXT_BATCH,
        MATCHES,
        SETTLED_PROBES,
        LONE_BUILDS,
        DONE
    }

    private final TaskContext context = TaskContext.get();
    private final MatchSpec spec;
    private final Interest interest;
    private final Passes passes;
    private final ProbeBatch batch;
    private final @Nullable Pivots pivots;
    private final Conditions residual;
    private final UnsafeRow probe;
    private final UnsafeRow build;
    private final JoinedRow pair;
    private final byte[] nulls;

    private Phase phase = Phase.NEXT_TABLE;
    private BuildTable table = BuildTable.EMPTY;
    private @Nullable Candidates candidates;
    private PrimitiveIterator.OfLong rest = LongStream.empty().iterator();

    // The probe in hand.
    private byte[] probeBlock = {};
    private int probeRecord;

    // An error of the residual, and the probe that raised it.
    private @Nullable Exception failure;
    private byte[] failedBlock = {};
    private int failedRecord;

    public Matcher(MatchSpec spec, Interest interest, Inputs inputs) {
        this.spec = spec;
        this.interest = interest;
        this.passes = new Passes(spec, inputs);
        this.batch = new ProbeBatch(context, spec);
        this.pivots = spec.pivots();
        this.residual = Conditions.onRows(spec.residual(), context.partitionId());
        this.probe = new UnsafeRow(spec.probeWidth());
        this.build = new UnsafeRow(spec.buildWidth());
        this.pair = new JoinedRow(probe, build);
        // A row is null wherever its leading bits are set.
        this.nulls = new byte[2 * Long.BYTES * Math.max(spec.probeWidth(), spec.buildWidth())];
        Arrays.fill(nulls, (byte) -1);
    }

    public Event next() {
        return phase == Phase.MATCHES && nextMatch() ? Event.MATCH : nextPhase();
    }

    /** The probe side's payload. The object is always the same. */
    public UnsafeRow probe() {
        return probe;
    }

    /** As {@link #probe}. */
    public UnsafeRow build() {
        return build;
    }

    /** Whether the probe has a match. */
    public boolean matched() {
        return (Block.flags(probeBlock, probeRecord) & Block.MATCHED) != 0;
    }

    /**
     * The error to raise for a settled probe, if any. Where one match is enough, Spark may find it before a candidate
     * that fails. So an error counts only if there is no match, as Spark must then have tried every candidate.
     */
    public @Nullable Exception failure() {
        return (Block.flags(probeBlock, probeRecord) & (Block.FAILED | Block.MATCHED)) == Block.FAILED ? failure : null;
    }

    public byte[] probeBlock() {
        return probeBlock;
    }

    public int probeRecord() {
        return probeRecord;
    }

    private Event nextPhase() {
        while (true) {
            switch (phase) {
                case NEXT_TABLE -> nextTable();
                case NEXT_BATCH -> {
                    nextBatch();
                    if (phase == Phase.MATCHES && nextMatch()) {
                        return Event.MATCH;
                    }
                }
                case MATCHES -> endBatch();
                case SETTLED_PROBES -> {
                    if (nextSettledProbe()) {
                        return Event.PROBE_SETTLED;
                    }
                }
                case LONE_BUILDS -> {
                    if (nextLoneBuild()) {
                        return Event.LONE_BUILD;
                    }
                }
                case DONE -> {
                    return Event.END;
                }
            }
        }
    }

    private void nextTable() {
        table = passes.nextTable();
        candidates = new Candidates(spec, batch, table, this::holdsFor);
        phase = Phase.NEXT_BATCH;
    }

    private void nextBatch() {
        boolean pointless = !interest.probes() && table.index.size() == 0 && passes.isLast();
        if (!pointless && batch.read(passes.probes(), table)) {
            requireNonNull(candidates).restart();
            phase = Phase.MATCHES;
        } else {
            rest = interest.loneBuilds()
                    ? table.rows.addresses()
                    : LongStream.empty().iterator();
            probe.pointTo(nulls, nulls.length);
            phase = Phase.LONE_BUILDS;
        }
    }

    private boolean nextMatch() {
        Candidates pairs = requireNonNull(candidates);
        while (pairs.next()) {
            pointAtProbe(pairs.probe());
            if (accept(pairs.build())) {
                if (!interest.everyMatch()) {
                    pairs.skipProbe();
                }
                return true;
            }
        }
        return false;
    }

    private boolean accept(long candidate) {
        byte[] block = table.rows.blockOf(candidate);
        int record = Blocks.recordOf(candidate);
        // Two copies that are both away from home have met in an earlier range.
        if ((Block.flags(block, record) & Block.flags(probeBlock, probeRecord) & Block.AWAY) != 0) {
            return false;
        }
        Block.pointAtPayload(block, record, build);
        if (pivots != null && pivots.nearness().only() && matched()) {
            return false;
        }
        if (pivots != null && passes.isRehearsal()) {
            pivots.narrow(probeBlock, probeRecord, Block.start(block, record));
            return false;
        }
        if (pivots == null && !residual.isEmpty() && !residualHolds()) {
            return false;
        }
        if (interest.probes() || pivots != null) {
            Block.addFlags(probeBlock, probeRecord, Block.MATCHED);
        }
        if (interest.loneBuilds()) {
            Block.addFlags(block, record, Block.MATCHED);
        }
        return true;
    }

    /** The nearest matches are those that pass, so their search must ask. */
    private boolean holdsFor(long probeAddress, long candidate) {
        if (residual.isEmpty()) {
            return true;
        }
        pointAtProbe(probeAddress);
        Block.pointAtPayload(table.rows.blockOf(candidate), Blocks.recordOf(candidate), build);
        return residualHolds();
    }

    private boolean residualHolds() {
        try {
            DeferredFailure.check(probe);
            return residual.hold(pair);
        } catch (Exception raised) {
            if (interest.everyMatch()) {
                throw raised;
            }
            Block.addFlags(probeBlock, probeRecord, Block.FAILED);
            if (failure == null || (Block.flags(failedBlock, failedRecord) & Block.MATCHED) != 0) {
                failure = raised;
                failedBlock = probeBlock;
                failedRecord = probeRecord;
            }
            return false;
        }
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
        rest = passes.isLast() && interest.probes()
                ? batch.rows.addresses()
                : LongStream.empty().iterator();
        build.pointTo(nulls, nulls.length);
        phase = Phase.SETTLED_PROBES;
    }

    private boolean nextSettledProbe() {
        while (rest.hasNext()) {
            pointAtProbe(rest.nextLong());
            if ((Block.flags(probeBlock, probeRecord) & Block.CROSSES) == 0) {
                return true;
            }
        }
        phase = Phase.NEXT_BATCH;
        return false;
    }

    private boolean nextLoneBuild() {
        while (rest.hasNext()) {
            long address = rest.nextLong();
            byte[] block = table.rows.blockOf(address);
            if ((Block.flags(block, Blocks.recordOf(address)) & (Block.CROSSES | Block.MATCHED)) == 0) {
                Block.pointAtPayload(block, Blocks.recordOf(address), build);
                return true;
            }
        }
        // Lets go of everything that refers to the table.
        table = BuildTable.EMPTY;
        candidates = null;
        rest = LongStream.empty().iterator();
        batch.release();
        passes.release();
        phase = passes.isLast() ? Phase.DONE : Phase.NEXT_TABLE;
        return false;
    }
}

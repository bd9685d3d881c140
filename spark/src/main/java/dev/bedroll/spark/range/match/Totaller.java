package dev.bedroll.spark.range.match;

import static dev.bedroll.spark.catalyst.Scala.seq;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.AbstractIterator;
import dev.bedroll.core.interval.Fold;
import dev.bedroll.core.interval.Intervals;
import dev.bedroll.core.interval.OverlapTotals;
import dev.bedroll.spark.range.block.Block;
import dev.bedroll.spark.range.block.Blocks;
import dev.bedroll.spark.range.match.Goal.Total;
import dev.bedroll.spark.vector.Conditions;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Gives one task's probes with totals over their matches, as {@link Goal.Totals} describes. It makes no pairs. */
public final class Totaller extends AbstractIterator<InternalRow> {
    private static final int MATCHES = 0;
    private static final int HOME = 1;
    private static final int TOTALS = 2;

    private final TaskContext context = TaskContext.get();
    private final MatchSpec spec;
    private final List<Total> totals;
    private final boolean givesAll;
    private final Passes passes;
    private final ProbeBatch batch;
    private final Conditions residual;
    private final UnsafeProjection arguments;
    private final UnsafeRow probe;
    private final UnsafeRow build;
    private final InternalRow results;
    private final JoinedRow output;
    private final JoinedRow pair;

    private @Nullable BuildTable table;
    private int key;
    private @Nullable Folds folds;
    private long[][] folded = {};

    // The probes of the key in hand, and after the last key those that have none.
    private int from;
    private int next;
    private int to;
    private PrimitiveIterator.OfLong keyless = LongStream.empty().iterator();

    /** With {@code givesAll}, a probe at home comes out even if it has no match. */
    public Totaller(MatchSpec spec, Inputs inputs, boolean givesAll) {
        this.spec = spec;
        this.totals = ((Goal.Totals) spec.goal()).totals();
        this.givesAll = givesAll;
        this.passes = new Passes(spec, inputs);
        this.batch = new ProbeBatch(context, spec);
        this.residual = Conditions.onRows(spec.residual(), context.partitionId());
        this.arguments = UnsafeProjection.create(seq(spec.arguments()));
        this.probe = new UnsafeRow(spec.probeWidth());
        this.build = new UnsafeRow(spec.buildWidth());
        this.results = new GenericInternalRow(TOTALS + totals.size());
        this.output = new JoinedRow(probe, results);
        this.pair = new JoinedRow(probe, build);
    }

    @Override
    protected InternalRow computeNext() {
        do {
            while (next < to) {
                int number = next - from;
                long matches = folded[0][number];
                if (point(batch.intervals.payload(next++), matches)) {
                    requireNonNull(folds).write(folded, number, results, TOTALS);
                    return output;
                }
            }
            while (keyless.hasNext()) {
                if (point(keyless.nextLong(), 0)) {
                    for (int i = 0; i < totals.size(); i++) {
                        results.update(TOTALS + i, totals.get(i).ofNothing());
                    }
                    return output;
                }
            }
        } while (nextKey() || nextBatch());
        return endOfData();
    }

    /** Makes a probe the row in hand, or returns false if it has nothing to say. */
    private boolean point(long address, long matches) {
        byte[] block = batch.rows.blockOf(address);
        int record = Blocks.recordOf(address);
        boolean home = givesAll && passes.isLast() && !isAway(batch.rows, address);
        if (matches == 0 && !home) {
            return false;
        }
        Block.pointAtPayload(block, record, probe);
        results.setLong(MATCHES, matches);
        results.setLong(HOME, home ? 1 : 0);
        return true;
    }

    private boolean nextKey() {
        context.killTaskIfInterrupted();
        if (table == null || to == batch.intervals.size()) {
            return false;
        }
        do {
            key++;
        } while (batch.bound(key + 1) == to);
        from = to;
        to = batch.bound(key + 1);
        total(table, new Folds(spec, totals, arguments, table, key));
        return true;
    }

    private boolean nextBatch() {
        if (table != null && !passes.isLast()) {
            passes.keep(batch.rows);
        }
        while (table == null || !batch.read(passes.probes(), table)) {
            boolean isDone = table != null && passes.isLast();
            table = null;
            folds = null;
            batch.release();
            passes.release();
            if (isDone) {
                return false;
            }
            table = passes.nextTable();
        }
        key = -1;
        next = 0;
        to = 0;
        keyless = givesAll && passes.isLast() ? batch.withoutPartners() : keyless;
        return true;
    }

    private void total(BuildTable builds, Folds values) {
        folds = values;
        folded = values.all.stream()
                .map(fold -> Folds.filled(to - from, fold.nothing()))
                .toArray(long[][]::new);
        Groups probes = new Groups(batch.intervals, from, to, batch.rows);
        Groups rows =
                new Groups(builds.index.intervals(), builds.index.bound(key), builds.index.bound(key + 1), builds.rows);
        // Two copies that are both away from home have met in an earlier range.
        sweep(probes.home, rows.home, values);
        sweep(probes.home, rows.away, values);
        sweep(probes.away, rows.home, values);
        for (Intervals others : List.of(rows.home, rows.away, rows.doubtful)) {
            testPairs(probes.doubtful, others, builds, values);
        }
        testPairs(probes.home, rows.doubtful, builds, values);
        testPairs(probes.away, rows.doubtful, builds, values);
    }

    private void sweep(Intervals probes, Intervals rows, Folds values) {
        if (probes.size() > 0 && rows.size() > 0) {
            OverlapTotals overlaps = new OverlapTotals(probes, rows);
            for (int i = 0; i < folded.length; i++) {
                overlaps.fold(values.all.get(i), folded[i]);
            }
        }
    }

    private void testPairs(Intervals probes, Intervals rows, BuildTable builds, Folds values) {
        for (int i = 0; i < probes.size() && rows.size() > 0; i++) {
            context.killTaskIfInterrupted();
            int number = (int) probes.payload(i);
            long address = batch.intervals.payload(from + number);
            Block.pointAtPayload(batch.rows.blockOf(address), Blocks.recordOf(address), probe);
            for (int j = 0; j < rows.size(); j++) {
                if (rows.start(j) > probes.end(i) || rows.end(j) < probes.start(i)) {
                    continue;
                }
                int row = (int) rows.payload(j);
                long partner = builds.index.intervals().payload(builds.index.bound(key) + row);
                Block.pointAtPayload(builds.rows.blockOf(partner), Blocks.recordOf(partner), build);
                if (!(isAway(batch.rows, address) && isAway(builds.rows, partner)) && residual.hold(pair)) {
                    for (int k = 0; k < folded.length; k++) {
                        Fold fold = values.all.get(k);
                        folded[k][number] = fold.apply(folded[k][number], fold.values()[row]);
                    }
                }
            }
        }
    }

    private static boolean isAway(Blocks rows, long address) {
        return (Block.flags(rows.blockOf(address), Blocks.recordOf(address)) & Block.AWAY) != 0;
    }

    /** The intervals of one key of one side, whose payloads are now their numbers. */
    private final class Groups {
        final Intervals home = new Intervals();
        final Intervals away = new Intervals();

        /** A farthest coordinate may stand for a bound that failed or is open, so the residual must decide. */
        final Intervals doubtful = new Intervals();

        Groups(Intervals all, int first, int end, Blocks rows) {
            for (int i = first; i < end; i++) {
                Intervals group = spec.isCut() && isAway(rows, all.payload(i)) ? away : home;
                if (!residual.isEmpty() && (all.start(i) == Long.MIN_VALUE || all.end(i) == Long.MAX_VALUE)) {
                    group = doubtful;
                }
                group.add(0, all.start(i), all.end(i), i - first);
            }
        }
    }
}

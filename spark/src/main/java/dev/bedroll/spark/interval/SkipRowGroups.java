package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.list;

import dev.bedroll.spark.catalyst.FileTasks;
import dev.bedroll.spark.catalyst.Plans;
import dev.bedroll.spark.catalyst.ResplitScanExec;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Does not read what the footers prove cannot overlap the other side of a join.
 *
 * <pre>
 *   IntervalJoin               IntervalJoin
 *     Scan a           ==&gt;       Resplit[without the row groups that meet none of b's]
 *     Scan b                       Scan a[within b's coordinates]
 * </pre>
 *
 * The scan's new filter lets Parquet skip pages too, where a file has a page index. Not on a side whose unmatched rows
 * the join keeps.
 */
public final class SkipRowGroups implements UnaryOperator<SparkPlan> {
    /** The most pairs of row groups to compare. */
    private static final long MAX_PAIRS = 2_000_000;

    /** Filtering pages has a cost, so the other side must rule out at least this share of the coordinates. */
    private static final double MIN_NARROWING = 0.125;

    @Override
    public SparkPlan apply(SparkPlan plan) {
        return Trees.exists(plan, IntervalJoinExec.class::isInstance) && !Trees.exists(plan, FileTasks::seesPartitions)
                ? Trees.transformUp(plan, node -> node instanceof IntervalJoinExec join ? skip(join) : node)
                : plan;
    }

    private static SparkPlan skip(IntervalJoinExec join) {
        List<SparkPlan> sides = list(join.children());
        List<PackIntervalsExec> packs = sides.stream()
                .map(side -> (PackIntervalsExec) side.children().head())
                .toList();
        List<BoxedScan> scans =
                packs.stream().flatMap(pack -> BoxedScan.under(pack).stream()).toList();
        if (scans.size() < 2
                || (long) scans.get(0).groups().size() * scans.get(1).groups().size() > MAX_PAIRS) {
            return join;
        }
        long skipped = 0;
        List<Decision> decisions = new ArrayList<>();
        for (int side = 0; side < 2; side++) {
            BoxedScan own = scans.get(side);
            BoxedScan other = scans.get(1 - side);
            if (packs.get(side).keepsAll
                    || !other.complete()
                    || !FileTasks.areFree(own.scan())
                    || FileTasks.skipsCorruptFiles(own.scan())) {
                continue;
            }
            Set<BoxedScan.Group> useless = own.groups().stream()
                    .filter(group -> other.groups().stream()
                            .noneMatch(partner -> group.box().mayMeet(partner.box())))
                    .collect(Collectors.toSet());
            SparkPlan scan = withinCoordinates(own, other);
            SparkPlan reader =
                    useless.isEmpty() ? scan : new ResplitScanExec(WithoutRowGroups.of(own.groups(), useless), scan);
            sides.set(
                    side,
                    Trees.transformUp(sides.get(side), node -> node instanceof FileSourceScanExec ? reader : node));
            skipped += useless.size();
            if (!useless.isEmpty()) {
                decisions.add(Decision.taken(
                        PlanIntervalJoin.FEATURE,
                        "the scan of " + Plans.tableName(own.scan()),
                        "skips " + useless.size() + " of " + own.groups().size() + " row groups"));
            }
        }
        // An old footer proves nothing about a file that has been replaced.
        if (sides.equals(list(join.children()))
                || !scans.stream().allMatch(scan -> scan.files().areAsListed())) {
            return join;
        }
        SparkPlan narrowed = join.skipping(skipped, sides.get(0), sides.get(1));
        narrowed.copyTagsFrom(join);
        Decisions.record(narrowed, decisions);
        return narrowed;
    }

    private static SparkPlan withinCoordinates(BoxedScan own, BoxedScan other) {
        double enough = MIN_NARROWING * ((double) own.last() - (double) own.first());
        List<Expression> filters = new ArrayList<>();
        if (other.groups().isEmpty() || own.start().isEmpty() || own.end().isEmpty()) {
            return own.scan();
        }
        if ((double) own.last() - (double) other.last() > enough) {
            literal(other.last(), own.start().get())
                    .ifPresent(
                            last -> filters.add(new LessThanOrEqual(own.start().get(), last)));
        }
        if ((double) other.first() - (double) own.first() > enough) {
            literal(other.first(), own.end().get())
                    .ifPresent(first ->
                            filters.add(new GreaterThanOrEqual(own.end().get(), first)));
        }
        if (filters.isEmpty()) {
            return own.scan();
        }
        SparkPlan filtered = Trees.<SparkPlan>with(
                own.scan(), "dataFilters", Scala.concat(own.scan().dataFilters(), filters));
        filtered.copyTagsFrom(own.scan());
        return filtered;
    }

    private static Optional<Literal> literal(long value, Attribute like) {
        DataType type = like.dataType();
        if (type instanceof IntegerType || type instanceof DateType) {
            return value == (int) value ? Optional.of(new Literal((int) value, type)) : Optional.empty();
        }
        return type instanceof LongType || type instanceof TimestampType || type instanceof TimestampNTZType
                ? Optional.of(new Literal(value, type))
                : Optional.empty();
    }
}

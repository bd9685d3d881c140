package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;

import dev.bedroll.spark.catalyst.Expressions;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.footer.Bounds;
import dev.bedroll.spark.footer.LeafStatistics;
import dev.bedroll.spark.footer.ParquetFiles;
import dev.bedroll.spark.footer.ScanStatistics;
import dev.bedroll.spark.footer.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NonSQLExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.collection.immutable.Seq;

/**
 * A side of a join that is a Parquet scan under only projections and filters, with its range in the scan's own columns.
 */
record ScanSide(
        LogicalRelation scan, HadoopFsRelation relation, ParquetFiles files, ScanStatistics statistics, Range range) {
    private static final int POINTS_PER_GROUP = 16;

    static Optional<ScanSide> of(LogicalPlan side, Range range) {
        LogicalPlan plan = side;
        Range inlined = range;
        List<Expression> filters = List.of();
        while (plan instanceof Project || plan instanceof Filter) {
            if (plan instanceof Project project) {
                inlined = inlined.map(expression -> Expressions.inline(expression, project.projectList()));
            }
            filters = plan instanceof Filter filter ? Expressions.conjuncts(filter.condition()) : List.of();
            plan = plan.children().head();
        }
        if (!(plan instanceof LogicalRelation scan && scan.relation() instanceof HadoopFsRelation relation)) {
            return Optional.empty();
        }
        Range ofScan = inlined;
        return ParquetFiles.of(relation, filters)
                .flatMap(files ->
                        files.statistics().map(statistics -> new ScanSide(scan, relation, files, statistics, ofScan)));
    }

    /** The range of the first rows of the first, middle and last row groups. Gives nothing if they cannot be read. */
    Optional<List<byte[]>> sample() {
        // The driver runs only what it knows to be harmless: no subquery, and nobody's own function.
        if (!range.expressions()
                .allMatch(expression -> expression.deterministic()
                        && !Trees.exists(
                                expression,
                                node -> node instanceof PlanExpression<?>
                                        || node instanceof UserDefinedExpression
                                        || node instanceof NonSQLExpression))) {
            return Optional.empty();
        }
        AttributeSet used = AttributeSet.apply(seq(range.expressions().toList()));
        List<Attribute> columns = list(scan.output());
        columns.removeIf(column -> !used.contains(column));
        Seq<Attribute> input = seq(columns);
        try {
            Packer packer = new Packer(
                    Expressions.bindAll(range.binaryKeys(), input),
                    Expressions.bind(range.first(), input),
                    Expressions.bind(range.last(), input),
                    seqOf(),
                    false);
            List<byte[]> blocks = new ArrayList<>();
            packer.pack(RowSamples.of(relation, statistics.sampledFooters(), columns)
                            .iterator())
                    .forEachRemaining(blocks::add);
            return Optional.of(blocks);
        } catch (Exception unreadable) {
            // If it is the query's fault, the query will say so.
            return Optional.empty();
        }
    }

    /**
     * Starts spread evenly within each row group's bounds, if the groups are in some order, so that a sample of three
     * of them would miss most coordinates.
     */
    Optional<long[]> startsByFooters() {
        if (!(range.start() instanceof Attribute start)) {
            return Optional.empty();
        }
        List<Bounds.OfLong> groups = statistics.sampledFooters().stream()
                .flatMap(footer -> footer.rowGroups().stream().map(group -> Box.bounds(footer, group, start)))
                .flatMap(bounds -> bounds.stream())
                .map(Bounds.OfLong.class::cast)
                .toList();
        double domain =
                groups.stream().mapToDouble(group -> (double) group.max()).max().orElse(0)
                        - groups.stream()
                                .mapToDouble(group -> (double) group.min())
                                .min()
                                .orElse(0);
        if (groups.stream()
                        .mapToDouble(group -> (double) group.max() - (double) group.min())
                        .average()
                        .orElse(domain)
                >= domain / 2) {
            return Optional.empty();
        }
        return Optional.of(groups.stream()
                .flatMapToLong(group -> IntStream.range(0, POINTS_PER_GROUP)
                        .mapToLong(i ->
                                group.min() + (group.max() / POINTS_PER_GROUP - group.min() / POINTS_PER_GROUP) * i))
                .toArray());
    }

    /** What the footers say, for a decision. */
    String describe() {
        StringBuilder text = new StringBuilder(statistics.rows() + " rows");
        if (range.start() instanceof Attribute start && range.end() instanceof Attribute end) {
            Optional<LeafStatistics> starts = statistics.leaf(List.of(start.name()));
            Optional<LeafStatistics> ends = statistics.leaf(List.of(end.name()));
            starts.stream()
                    .flatMapToLong(leaf -> leaf.nulls().stream())
                    .filter(nulls -> nulls > 0)
                    .forEach(nulls -> text.append(", ").append(nulls).append(" null"));
            if (starts.flatMap(LeafStatistics::bounds).orElse(null) instanceof Bounds.OfLong first
                    && ends.flatMap(LeafStatistics::bounds).orElse(null) instanceof Bounds.OfLong last) {
                text.append(" from ").append(first.min()).append(" to ").append(last.max());
            }
            if (statistics.sortOrder().stream().anyMatch(new SortKey(List.of(start.name()), false)::equals)) {
                text.append(", sorted");
            }
        }
        return text.toString();
    }
}

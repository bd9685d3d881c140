package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;

import dev.bedroll.spark.catalyst.Expressions;
import dev.bedroll.spark.catalyst.ResplitScanExec;
import dev.bedroll.spark.catalyst.Trees;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StringType;

/**
 * Stops a join's string keys from being decoded for each row. Spark copies a value out of a Parquet dictionary every
 * time it is read, and a key such as a contig has few values.
 *
 * <pre>
 *   PackIntervals[chrom]            PackIntervals[chrom]
 *     ColumnarToRow          ==&gt;      ColumnarToRow
 *       Scan                            DecodeOnce[chrom]
 *                                         Scan
 * </pre>
 *
 * Strings are immutable, so rows may share one. Not through any operator but a filter or a projection.
 */
public final class DecodeKeysOnce implements UnaryOperator<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        return Trees.transformUp(
                plan,
                node -> node instanceof PackIntervalsExec pack
                        ? Trees.withChild(node, below(pack.child(), list(pack.keys)))
                        : node);
    }

    private static SparkPlan below(SparkPlan plan, List<Expression> keys) {
        if (plan instanceof FilterExec filter) {
            return Trees.withChild(plan, below(filter.child(), keys));
        }
        if (plan instanceof ProjectExec project) {
            keys.replaceAll(key -> Expressions.inline(key, project.projectList()));
            return Trees.withChild(plan, below(project.child(), keys));
        }
        if (!(plan instanceof ColumnarToRowExec rows)
                || !(rows.child() instanceof FileSourceScanExec || rows.child() instanceof ResplitScanExec)) {
            return plan;
        }
        AttributeSet read = AttributeSet.apply(seq(keys));
        List<Attribute> strings = list(plan.output());
        strings.removeIf(column -> !(column.dataType() instanceof StringType && read.contains(column)));
        return strings.isEmpty() ? plan : Trees.withChild(plan, new DecodeOnceExec(seq(strings), rows.child()));
    }
}

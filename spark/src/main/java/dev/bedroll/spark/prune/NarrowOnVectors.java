package dev.bedroll.spark.prune;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.config.Settings;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Narrows columnar input by wrapping its vectors, where a projection would copy each value.
 *
 * <pre>
 *   Project[narrow(b)]             Project[n]
 *     Filter               ==&gt;       Filter
 *       columnar scan                  NarrowVectors[n = narrow(b)]
 *                                        columnar scan
 * </pre>
 *
 * A view is read only where the copy would have been made, so it can go below the filters. Not for a computed value.
 */
public final class NarrowOnVectors implements UnaryOperator<SparkPlan> {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        return Settings.isOn(Settings.PRUNE)
                ? Trees.transformUp(
                        plan, operator -> operator instanceof ProjectExec project ? narrowBelow(project) : operator)
                : plan;
    }

    private static SparkPlan narrowBelow(ProjectExec project) {
        List<NamedExpression> columns = list(project.projectList());
        List<Alias> views = columns.stream()
                .filter(column -> column instanceof Alias alias
                        && alias.child() instanceof NarrowValue narrow
                        && narrow.child() instanceof Attribute)
                .map(Alias.class::cast)
                .toList();
        if (views.isEmpty() || !belowFilters(project.child()).supportsColumnar()) {
            return project;
        }
        columns.replaceAll(column -> views.contains(column) ? column.toAttribute() : column);
        return new ProjectExec(seq(columns), withViews(project.child(), views));
    }

    private static SparkPlan belowFilters(SparkPlan plan) {
        return plan instanceof FilterExec filter ? belowFilters(filter.child()) : plan;
    }

    private static SparkPlan withViews(SparkPlan plan, List<Alias> views) {
        return plan instanceof FilterExec filter
                ? Trees.withChild(plan, withViews(filter.child(), views))
                : new NarrowVectorsExec(seq(views), plan);
    }
}

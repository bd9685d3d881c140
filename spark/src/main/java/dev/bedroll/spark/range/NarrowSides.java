package dev.bedroll.spark.range;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.plan.Chain;
import dev.bedroll.spark.plan.Expressions;
import dev.bedroll.spark.range.exec.IntervalJoinExec;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.InnerLike;
import org.apache.spark.sql.catalyst.plans.JoinType;
import org.apache.spark.sql.catalyst.plans.LeftOuter$;
import org.apache.spark.sql.catalyst.plans.RightOuter$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;

/**
 * Computes a small value of a wide column before a range join, once for each row, so that the column stays behind.
 *
 * <pre>
 *   Project[length(b.note) + a.x]          Project[n + a.x]
 *     RangeJoin                     ==&gt;      RangeJoin
 *       a  b                                   a  Project[n = length(note)] b
 * </pre>
 *
 * The value cannot fail, so it does no harm for a row that has no match. Not for a column that is needed whole too, or
 * of a side that an outer join fills with nulls.
 */
final class NarrowSides {
    private NarrowSides() {}

    static LogicalPlan under(LogicalPlan operator) {
        if (!(operator instanceof Aggregate || operator instanceof Project)) {
            return operator;
        }
        LogicalPlan input = operator.children().head();
        if (input instanceof Project kept && kept.projectList().forall(Attribute.class::isInstance)) {
            input = kept.child();
        }
        if (!(input instanceof RangeJoin join && join.purpose().wantsPairs())) {
            return operator;
        }
        JoinType type = join.shape.type();
        boolean isInner = type instanceof InnerLike;
        Map<Expression, Alias> values = new LinkedHashMap<>();
        LogicalPlan left = isInner || type.equals(LeftOuter$.MODULE$)
                ? narrowed(join.left(), operator, join, values)
                : join.left();
        LogicalPlan right = isInner || type.equals(RightOuter$.MODULE$)
                ? narrowed(join.right(), operator, join, values)
                : join.right();
        if (values.isEmpty()) {
            return operator;
        }
        LogicalPlan above = operator.mapExpressions(root -> replaced(root, values));
        LogicalPlan narrow = join.over(left, right, above.references());
        Decisions.record(
                narrow,
                values.values().stream()
                        .map(value -> Decision.taken(
                                IntervalJoinExec.FEATURE,
                                Expressions.text(value.child()),
                                "computed before the join, once for each row"))
                        .toList());
        return Trees.withChild(above, narrow);
    }

    /** The side with the values that replace its wide columns, which are added to {@code values}. */
    private static LogicalPlan narrowed(
            LogicalPlan packed, LogicalPlan operator, RangeJoin join, Map<Expression, Alias> values) {
        LogicalPlan side = packed.children().head();
        List<NamedExpression> columns = new ArrayList<>(Chain.columns(side));
        LogicalPlan source = side instanceof Project project ? project.child() : side;
        if (!(side instanceof Project)) {
            list(side.output()).forEach(columns::add);
        }
        int known = values.size();
        AttributeSet tested = Expressions.references(join.condition().residual());
        for (Attribute wide : JoinLayout.payload(side, operator.references())) {
            List<Expression> uses = new ArrayList<>();
            if (!isSmall(wide)
                    && !tested.contains(wide)
                    && source.outputSet().contains(wide)
                    && operator.expressions().forall(root -> findUses(root, wide, uses))) {
                for (Expression use : uses) {
                    values.computeIfAbsent(use.canonicalized(), unseen -> {
                        Alias value = Expressions.alias(use, use.prettyName());
                        columns.add(value);
                        return value;
                    });
                }
                AttributeSet ranges = join.rangeColumns();
                columns.removeIf(column -> column.exprId().equals(wide.exprId()) && !ranges.contains(wide));
            }
        }
        return values.size() > known ? new Packed(new Project(seq(columns), source)) : packed;
    }

    /** Adds the largest small values of {@code wide} alone to {@code uses}, and says whether it has no other use. */
    private static boolean findUses(Expression expression, Attribute wide, List<Expression> uses) {
        AttributeSet read = expression.references();
        if (!read.contains(wide)) {
            return true;
        }
        if (read.size() == 1
                && isSmall(expression)
                && !(expression instanceof Alias)
                && Expressions.cannotFail(expression)) {
            uses.add(expression);
            return true;
        }
        return !(expression instanceof Attribute || expression instanceof SubqueryExpression)
                && expression.children().forall(child -> findUses(child, wide, uses));
    }

    private static boolean isSmall(Expression value) {
        return UnsafeRow.isFixedLength(value.dataType());
    }

    private static Expression replaced(Expression expression, Map<Expression, Alias> values) {
        Alias value = expression instanceof Alias ? null : values.get(expression.canonicalized());
        return value == null ? expression.mapChildren(child -> replaced(child, values)) : value.toAttribute();
    }
}

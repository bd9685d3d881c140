package dev.bedroll.spark.estimate;

import static dev.bedroll.spark.catalyst.Scala.list;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.FractionalType;

/** The output of one plan. A column is sized when it is first asked for, so a wide schema costs little. */
public final class Estimate {
    private final Rows rows;
    private final LogicalPlan plan;
    private final Map<ExprId, ValueSize> sized = new HashMap<>();
    private final Function<Attribute, ValueSize> sizer;

    Estimate(Rows rows, LogicalPlan plan, Function<Attribute, ValueSize> sizer) {
        this.rows = rows;
        this.plan = plan;
        this.sizer = sizer;
    }

    public Rows rows() {
        return rows;
    }

    public double bytes() {
        return bytes(list(plan.output()));
    }

    /** The bytes of all rows if they held {@code columns}, which need not be among their own. */
    public double bytes(List<Attribute> columns) {
        return rows.count()
                * new ValueSize.Struct(columns.stream().map(this::column).toList()).bytes();
    }

    /** The size of {@code expression}, computed over this output. */
    public ValueSize sizeOf(Expression expression) {
        return expressions().of(expression);
    }

    /** At most about how many different values {@code keys} take. */
    public double groups(List<Expression> keys) {
        double groups = 1;
        for (Expression key : keys) {
            groups *= expressions()
                    .span(key)
                    .filter(span -> !(key.dataType() instanceof FractionalType))
                    .map(span -> span.max() - span.min() + 2) // Both ends, and null.
                    .orElse(rows.count());
        }
        return Math.min(rows.count(), groups);
    }

    ExpressionSizes expressions() {
        return new ExpressionSizes(this::column);
    }

    ValueSize column(Attribute column) {
        return sized.computeIfAbsent(
                column.exprId(),
                id -> plan.outputSet().contains(column) ? sizer.apply(column) : Sizes.guess(column.dataType()));
    }
}

package dev.bedroll.spark.range.condition;

import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Join;

/** Tells which side of a join an expression reads. */
public record Sides(AttributeSet left, AttributeSet right) {
    public static Sides of(Join join) {
        return new Sides(join.left().outputSet(), join.right().outputSet());
    }

    /** Whether {@code expression} reads that side, and nothing else. */
    public boolean isOf(Expression expression, boolean leftSide) {
        return expression.references().nonEmpty() && expression.references().subsetOf(leftSide ? left : right);
    }

    /** Whether {@code expression} reads no more than one side. */
    public boolean isOneSided(Expression expression) {
        return expression.references().subsetOf(left) || expression.references().subsetOf(right);
    }
}

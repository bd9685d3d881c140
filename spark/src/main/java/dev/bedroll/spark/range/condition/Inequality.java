package dev.bedroll.spark.range.condition;

import static dev.bedroll.spark.catalyst.Scala.seqOf;

import dev.bedroll.spark.plan.Expressions;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * What one conjunct of a join's condition implies for every matching pair: the {@link Coordinate} of {@code low}, which
 * reads one side, is at most that of {@code high}, which reads the other.
 *
 * @param strict whether it is less
 * @param dimension the type in whose units the coordinates are
 */
public record Inequality(
        Expression conjunct,
        Expression low,
        Expression high,
        boolean strict,
        boolean lowIsLeft,
        DataType dimension,
        Inequality.Fit fit) {
    static final Literal LEAST = new Literal(Long.MIN_VALUE, DataTypes.LongType);
    static final Literal GREATEST = new Literal(Long.MAX_VALUE, DataTypes.LongType);

    /** How closely the inequalities of a conjunct follow it. */
    public enum Fit {
        /** The conjunct is this very comparison. */
        WRITTEN,
        /** Together they hold exactly where it does, unless it overflows or a coordinate is the farthest. */
        EQUIVALENT,
        /** They may hold where it does not. */
        IMPLIED
    }

    /** The operand of the left or the right side. */
    public Expression operand(boolean left) {
        return left == lowIsLeft ? low : high;
    }

    /** Whether coordinates decide it, unless an operand fails. */
    public boolean isExact() {
        return fit != Fit.IMPLIED && Coordinate.isExact(low.dataType()) && Coordinate.isExact(high.dataType());
    }

    /** Whether the conjunct need not be tested once the coordinates are. */
    public boolean settlesConjunct() {
        return fit == Fit.WRITTEN && isExact() && Expressions.cannotFail(low) && Expressions.cannotFail(high);
    }

    /** Whether the end that {@code high} gives to its side's range is excluded. */
    public boolean isOpen() {
        return strict && isExact();
    }

    Inequality from(Expression other, Fit otherFit) {
        return new Inequality(other, low, high, strict && isExact(), lowIsLeft, dimension, otherFit);
    }

    /** One that points the other way, and holds for every pair. */
    public Inequality alwaysTheOtherWay() {
        Literal zero = new Literal(0L, DataTypes.LongType);
        return new Inequality(conjunct, zero, zero, false, !lowIsLeft, dimension, Fit.WRITTEN);
    }

    /** This, or else {@code escape}, which reads only the left or the right side. */
    Inequality orElse(Expression escape, boolean left) {
        Expression last = isOpen() ? end() : high;
        return new Inequality(
                conjunct,
                left == lowIsLeft ? new If(escape, LEAST, start()) : orIfNull(low, Coordinate.Edge.START, GREATEST),
                left == lowIsLeft ? orIfNull(last, Coordinate.Edge.CLOSED_END, LEAST) : new If(escape, GREATEST, end()),
                false,
                lowIsLeft,
                dimension,
                isExact() ? Fit.EQUIVALENT : Fit.IMPLIED);
    }

    /** This or {@code other}, which points the same way in the same dimension. */
    Inequality or(Inequality other) {
        return new Inequality(
                conjunct,
                new Least(seqOf(start(), other.start())),
                new Greatest(seqOf(end(), other.end())),
                false,
                lowIsLeft,
                dimension,
                Fit.IMPLIED);
    }

    private Expression start() {
        return new Coordinate(low, Coordinate.Edge.START);
    }

    private Expression end() {
        return new Coordinate(high, isOpen() ? Coordinate.Edge.OPEN_END : Coordinate.Edge.CLOSED_END);
    }

    /** A null meets nothing but a row that escapes. */
    private static Expression orIfNull(Expression operand, Coordinate.Edge edge, Literal standIn) {
        return operand.nullable() ? new Coalesce(seqOf(new Coordinate(operand, edge), standIn)) : operand;
    }
}

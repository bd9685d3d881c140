package dev.bedroll.spark.range.condition;

import dev.bedroll.core.interval.Nearness.Pivot;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.SubtractDates;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * An order of the pairs of a join, read as one of the build side's points around each probe.
 *
 * @param point of the build side
 * @param origin of the probe side; null if the order is that of the points themselves
 * @param pivot where the first in the order are
 * @param zone the time zone on whose clocks the distance is measured, if they ever change
 */
public record Ranking(
        Expression point,
        @Nullable Expression origin,
        Pivot pivot,
        @Nullable String zone) {
    /** Gives nothing for an order that may contradict that of the points, as arithmetic that wraps around does. */
    public static Optional<Ranking> of(Expression order, boolean ascending, Sides sides, boolean probeIsLeft) {
        if (sides.isOf(order, !probeIsLeft)) {
            return Optional.of(new Ranking(order, null, ascending ? Pivot.START : Pivot.END, null))
                    .filter(unused -> Coordinate.supports(order.dataType()));
        }
        Expression difference = signed(order).orElse(order);
        if (!isDifference(difference) || (difference != order && !ascending)) {
            return Optional.empty();
        }
        Expression first = difference.children().head();
        Expression second = difference.children().last();
        boolean pointIsFirst = sides.isOf(first, !probeIsLeft);
        if (!sides.isOf(first, pointIsFirst != probeIsLeft)
                || !sides.isOf(second, pointIsFirst == probeIsLeft)
                || !Coordinate.supports(first.dataType())
                || !Coordinate.dimensionOf(first.dataType()).equals(Coordinate.dimensionOf(second.dataType()))) {
            return Optional.empty();
        }
        String zone = difference instanceof SubtractTimestamps times && first.dataType() instanceof TimestampType
                ? times.timeZoneId().get()
                : null;
        return Optional.of(new Ranking(
                        pointIsFirst ? first : second,
                        pointIsFirst ? second : first,
                        difference != order ? Pivot.INSIDE : pointIsFirst == ascending ? Pivot.START : Pivot.END,
                        zone == null || Clocks.areSteady(zone) ? null : zone))
                // In a descending order a difference that is NaN comes first, wherever its point is.
                .filter(ranking -> ascending || !ranking.isRounded());
    }

    /** The difference of which {@code distance} is the absolute value. */
    private static Optional<Expression> signed(Expression distance) {
        if (distance instanceof Abs abs) {
            return Optional.of(abs.child())
                    .filter(unused -> abs.failOnError() || !(abs.dataType() instanceof IntegralType));
        }
        // As joinAsOf writes it.
        return distance instanceof If choice
                        && choice.predicate() instanceof GreaterThan greater
                        && subtracts(choice.trueValue(), greater.left(), greater.right())
                        && subtracts(choice.falseValue(), greater.right(), greater.left())
                ? Optional.of(choice.trueValue())
                : Optional.empty();
    }

    private static boolean subtracts(Expression value, Expression first, Expression second) {
        return isDifference(value)
                && value.children().head().semanticEquals(first)
                && value.children().last().semanticEquals(second);
    }

    private static boolean isDifference(Expression value) {
        if (value instanceof Subtract difference) {
            // Otherwise an overflow wraps around, or is null.
            return difference.evalMode().equals(EvalMode.ANSI())
                    || value.dataType() instanceof FloatType
                    || value.dataType() instanceof DoubleType
                    || isExactDecimal(difference);
        }
        return (value instanceof SubtractTimestamps || value instanceof SubtractDates)
                && value.dataType() instanceof DayTimeIntervalType;
    }

    private static boolean isExactDecimal(Subtract difference) {
        return difference.dataType() instanceof DecimalType
                && difference.children().forall(operand -> Coordinate.isExact(operand.dataType()));
    }

    /** Whether distances are rounded, so that different points may tie, and infinite ones have none. */
    public boolean isRounded() {
        return origin != null && Coordinate.dimensionOf(point.dataType()).equals(DataTypes.DoubleType);
    }

    /** Whether different points always get different coordinates. */
    public boolean isExact() {
        return zone == null && Coordinate.isExact(point.dataType());
    }

    /** What to take the coordinate of, for the point, the origin, or a bound on the point. */
    public Expression onScale(Expression value, Coordinate.Edge edge) {
        return zone == null ? value : new ClockOrder(new Coordinate(value, edge), zone);
    }

    public Ranking around() {
        return new Ranking(point, origin, Pivot.INSIDE, zone);
    }
}

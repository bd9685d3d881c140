package dev.bedroll.spark.range.condition;

import dev.bedroll.spark.range.condition.Coordinate.Edge;
import dev.bedroll.spark.range.condition.Inequality.Fit;
import dev.bedroll.spark.range.condition.Sum.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Solves a comparison in which the sides of a join are mixed, so that each operand reads one.
 *
 * <pre>
 *   abs(a - b) &lt;= d      implies      a - d &lt;= b  AND  b &lt;= a + d
 * </pre>
 */
record Differences(Sums sums, boolean offsetsGoLeft) {
    /** With {@link Shift}'s limit on values, no product overflows a FLOAT. */
    private static final double MAX_FACTOR = 1e12;

    /** A sum that is one side's value less the other's, and offsets. */
    private record Split(Sum sum, Term low, Term high, DataType dimension) {
        List<Term> offsets() {
            List<Term> offsets = new ArrayList<>(sum.terms());
            offsets.remove(low);
            offsets.remove(high);
            return offsets;
        }
    }

    /** What follows from {@code low < high}, or from {@code <=}. */
    List<Inequality> of(Expression comparison, Expression low, Expression high, boolean strict) {
        List<Sum> all = Coordinate.supports(low.dataType()) ? sums.belowDifference(low, high, 1) : List.of();
        List<Inequality> solved = all.stream()
                .filter(sum -> sum.terms().stream().allMatch(term -> Math.abs(term.factor()) <= MAX_FACTOR))
                .flatMap(sum -> split(sum).flatMap(split -> solve(comparison, split, strict)).stream())
                .toList();
        return solved.size() == all.size() && solved.stream().allMatch(Inequality::isExact)
                ? solved
                : solved.stream().map(one -> one.from(comparison, Fit.IMPLIED)).toList();
    }

    /** At the first two terms of one dimension, or else two numbers, which are then compared as doubles. */
    private Optional<Split> split(Sum sum) {
        Split mixed = null;
        for (Term low : sum.terms()) {
            boolean lowIsLeft = sums.sides().isOf(low.value(), true);
            for (Term high : sum.terms()) {
                if (low.factor() <= 0
                        || low.factor() != -high.factor()
                        || !sums.sides().isOf(low.value(), lowIsLeft)
                        || !sums.sides().isOf(high.value(), !lowIsLeft)) {
                    continue;
                }
                DataType dimension = Coordinate.dimensionOf(low.value().dataType());
                if (dimension.equals(Coordinate.dimensionOf(high.value().dataType()))) {
                    return Optional.of(new Split(sum, low, high, dimension));
                }
                if (mixed == null
                        && dimension instanceof NumericType
                        && high.value().dataType() instanceof NumericType) {
                    mixed = new Split(sum.rounded(Sums.DOUBLE_ERROR), low, high, DataTypes.DoubleType);
                }
            }
        }
        return Optional.ofNullable(mixed);
    }

    private Optional<Inequality> solve(Expression comparison, Split split, boolean strict) {
        Sides sides = sums.sides();
        Sum sum = split.sum();
        List<Term> offsets = split.offsets();
        boolean lowIsLeft = sides.isOf(split.low().value(), true);
        boolean onLeft = offsets.stream().anyMatch(offset -> sides.isOf(offset.value(), true));
        boolean onRight = offsets.stream().anyMatch(offset -> sides.isOf(offset.value(), false));
        boolean constantsGoLow = (onLeft == onRight ? offsetsGoLeft : onLeft) == lowIsLeft;
        if (sum.zone() != null && ((onLeft && onRight) || !subtractsOnlyItsTimes(split))) {
            return Optional.empty();
        }

        Expression low = split.low().value();
        Expression high = split.high().value();
        if (split.dimension().equals(DataTypes.DoubleType) && sum.rounding() > 0) {
            // Rounding is relative to the operands, and a difference is NaN whichever of them is.
            low = Shift.widened(low, sum.rounding(), Edge.START);
            high = Shift.widened(high, sum.rounding(), Edge.CLOSED_END);
        }
        boolean isOpen = strict && sum.exact() && offsets.isEmpty();
        if (strict && sum.exact() && !isOpen) {
            offsets.add(new Term(new Literal(1L, DataTypes.LongType), 1));
        }
        double units = split.dimension() instanceof DecimalType decimal ? Math.pow(10, decimal.scale()) : 1;
        for (Term offset : offsets) {
            double factor = offset.factor() / split.low().factor() * units;
            if (offset.value().references().isEmpty() ? constantsGoLow : sides.isOf(offset.value(), lowIsLeft)) {
                low = Shift.of(low, offset.value(), factor, sum.rounding(), Edge.START);
            } else {
                high = Shift.of(high, offset.value(), -factor, sum.rounding(), Edge.CLOSED_END);
            }
        }
        if (sum.zone() != null && constantsGoLow) {
            low = ClockSlack.of(low, split.low().value(), sum.zone(), Edge.START);
        } else if (sum.zone() != null) {
            high = ClockSlack.of(high, split.high().value(), sum.zone(), Edge.CLOSED_END);
        }

        Inequality solved = new Inequality(
                comparison,
                low,
                high,
                isOpen,
                lowIsLeft,
                split.dimension(),
                sum.exact() ? Fit.EQUIVALENT : Fit.IMPLIED);
        for (boolean left : List.of(true, false)) {
            Optional<Expression> escape = sum.escapes().stream()
                    .filter(test -> sides.isOf(test, true) == left)
                    .distinct()
                    .reduce(Or::new);
            solved = escape.isPresent() ? solved.orElse(escape.get(), left) : solved;
        }
        return Optional.of(solved);
    }

    private static boolean subtractsOnlyItsTimes(Split split) {
        return split.dimension() instanceof TimestampType
                && split.offsets().stream().noneMatch(offset -> offset.value().dataType() instanceof TimestampType);
    }
}

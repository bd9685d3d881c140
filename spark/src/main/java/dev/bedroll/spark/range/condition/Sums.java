package dev.bedroll.spark.range.condition;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.optional;

import dev.bedroll.spark.catalyst.Trees;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Abs;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.SubtractDates;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.TimestampDiff;
import org.apache.spark.sql.catalyst.expressions.UnixSeconds;
import org.apache.spark.sql.catalyst.expressions.UnixTime;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.TimestampType;

/**
 * Bounds an expression that reads both sides of a join by {@link Sum}s. An expression that is not known has none. See
 * {@link Inequalities} for {@code loosely}.
 */
record Sums(Sides sides, boolean loosely) {
    /** Far above what a few operations can lose. */
    static final double DOUBLE_ERROR = 0x1p-46;

    private static final double FLOAT_ERROR = 0x1p-19;
    private static final double MICROS_PER_DAY = 86_400e6;
    private static final Map<String, Double> MICROS_PER_UNIT = Map.of(
            "MICROSECOND", 1d,
            "MILLISECOND", 1e3,
            "SECOND", 1e6,
            "MINUTE", 60e6,
            "HOUR", 3600e6,
            "DAY", MICROS_PER_DAY,
            "WEEK", 7 * MICROS_PER_DAY);

    /** Sums that are each at most {@code sign} times {@code value}, wherever that is not null. */
    List<Sum> below(Expression value, int sign) {
        if (sides.isOneSided(value)) {
            return loosely ? loosened(value, sign) : List.of(Sum.of(value).times(sign));
        }
        if (value instanceof BinaryArithmetic operation) {
            return inexact(ofArithmetic(operation, sign), value.dataType()).stream()
                    .map(sum -> sum.unless(unseenInfinities(operation)))
                    // It is null where it overflows.
                    .map(sum -> operation.evalMode().equals(EvalMode.TRY()) ? sum.rounded(0) : sum)
                    .toList();
        }
        if (value instanceof Cast cast && isWidening(cast)) {
            return inexact(below(cast.child(), sign), value.dataType()).stream()
                    .map(sum -> roundedAlone(sum, value.dataType()))
                    .toList();
        }
        if (value instanceof Abs abs && sign > 0 && (abs.failOnError() || hasNegative(abs.child()))) {
            List<Sum> plain = below(abs.child(), 1);
            List<Sum> negated = below(abs.child(), -1);
            return union(List.of(plain, negated));
        }
        // These pass over nulls.
        if (sign > 0 ? value instanceof Greatest : value instanceof Least) {
            return !value.children().forall(sides::isOneSided)
                    ? List.of()
                    : union(list(value.children()).stream()
                            .map(operand -> unlessNull(operand, sign))
                            .toList());
        }
        if (value instanceof Coalesce) {
            return unlessNull(value.children().head(), sign);
        }
        if (value instanceof If
                || (value instanceof CaseWhen && value.children().size() == 3)) {
            return ofChoice(list(value.children()), sign);
        }
        return ofTimes(value, sign);
    }

    /** Sums that are each at most {@code sign} times {@code first - second}. */
    List<Sum> belowDifference(Expression first, Expression second, int sign) {
        return added(below(first, sign), below(second, -sign));
    }

    private List<Sum> loosened(Expression value, int sign) {
        Expression operand =
                value.children().isEmpty() ? value : value.children().head();
        if (operand != value && operand.dataType() instanceof TimestampType) {
            if (value instanceof Cast && value.dataType() instanceof DateType) {
                return scaled(List.of(Sum.of(operand).times(sign)), 1 / MICROS_PER_DAY, 2);
            }
            if (value.dataType() instanceof LongType
                    && (value instanceof Cast || value instanceof UnixTime || value instanceof UnixSeconds)) {
                return scaled(List.of(Sum.of(operand).times(sign)), 1e-6, 1);
            }
        }
        return value.dataType() instanceof NumericType
                ? List.of(Sum.of(Shift.asDouble(value)).times(sign).rounded(DOUBLE_ERROR))
                : List.of(Sum.of(value).times(sign));
    }

    /** The sums of several values, of which the greatest counts. */
    private static List<Sum> union(List<List<Sum>> ofEach) {
        boolean complete = ofEach.stream().noneMatch(List::isEmpty);
        return ofEach.stream()
                .flatMap(List::stream)
                .map(sum -> complete ? sum : sum.rounded(0))
                .toList();
    }

    private static List<Sum> added(List<Sum> firsts, List<Sum> seconds) {
        List<Sum> all = firsts.stream()
                .flatMap(first -> seconds.stream().map(first::plus))
                .toList();
        return all.size() <= Inequalities.MAX ? all : List.of();
    }

    private List<Sum> ofArithmetic(BinaryArithmetic operation, int sign) {
        Expression left = operation.left();
        Expression right = operation.right();
        if (wraps(operation)) {
            return operation instanceof Subtract ? withoutWrapping(left, right, sign) : List.of();
        }
        if (operation instanceof Subtract) {
            return belowDifference(left, right, sign);
        }
        if (operation instanceof Add) {
            return added(below(left, sign), below(right, sign));
        }
        if (operation instanceof Multiply) {
            return positive(right)
                    .map(factor -> scaled(below(left, sign), factor, 0))
                    .or(() -> positive(left).map(factor -> scaled(below(right, sign), factor, 0)))
                    .orElse(List.of());
        }
        return positive(right)
                .filter(divisor -> operation instanceof Divide
                        || (operation instanceof IntegralDivide && left.dataType() instanceof IntegralType))
                .map(divisor -> scaled(below(left, sign), 1 / divisor, operation instanceof Divide ? 0 : 1))
                .orElse(List.of());
    }

    /** A sum holds only one operand of {@code greatest} or {@code least}, but any of them can make the result NaN. */
    private List<Expression> unseenInfinities(Expression operation) {
        return Trees.nodes(operation).stream()
                .filter(node -> (node instanceof Greatest || node instanceof Least) && !sides.isOneSided(node))
                .flatMap(node -> list(node.children()).stream())
                .filter(operand -> operand.dataType() instanceof FloatType || operand.dataType() instanceof DoubleType)
                .<Expression>map(operand -> new GreaterThanOrEqual(
                        new Abs(Shift.asDouble(operand), false), new Literal(Shift.MAX_DOUBLE, DataTypes.DoubleType)))
                .toList();
    }

    private List<Sum> ofTimes(Expression value, int sign) {
        if (value instanceof DateDiff days) {
            return withoutWrapping(days.endDate(), days.startDate(), sign);
        }
        if (!(value instanceof TimestampDiff || value.dataType() instanceof DayTimeIntervalType)) {
            return List.of();
        }
        if (value instanceof SubtractDates days) {
            return scaled(belowDifference(days.left(), days.right(), sign), MICROS_PER_DAY, 0);
        }
        if (value instanceof SubtractTimestamps micros) {
            return onClocks(micros, micros.left(), micros.right(), sign);
        }
        return value instanceof TimestampDiff units
                ? Optional.ofNullable(MICROS_PER_UNIT.get(units.unit().toUpperCase(Locale.ROOT)))
                        .map(micros -> scaled(
                                onClocks(units, units.endTimestamp(), units.startTimestamp(), sign), 1 / micros, 1))
                        .orElse(List.of())
                : List.of();
    }

    /** Spark subtracts two timestamps as the session's clocks show them. */
    private List<Sum> onClocks(TimeZoneAwareExpression difference, Expression end, Expression start, int sign) {
        List<Sum> sums = belowDifference(end, start, sign);
        String zone = optional(difference.timeZoneId()).orElseThrow();
        return end.dataType() instanceof TimestampType && !Clocks.areSteady(zone)
                ? sums.stream().map(sum -> sum.onClocksOf(zone)).toList()
                : sums;
    }

    /** {@code parts} are a test, the value if it holds, and the value if not. */
    private List<Sum> ofChoice(List<Expression> parts, int sign) {
        Expression test = parts.get(0);
        List<Sum> sums = new ArrayList<>();
        if (sides.isOneSided(test) && test.references().nonEmpty()) {
            Expression fails = new Not(new EqualNullSafe(test, Literal.TrueLiteral()));
            below(parts.get(1), sign).forEach(sum -> sums.add(sum.unless(List.of(fails))));
            below(parts.get(2), sign).forEach(sum -> sums.add(sum.unless(List.of(test))));
        }
        return sums.stream().map(sum -> sum.rounded(0)).toList();
    }

    private List<Sum> unlessNull(Expression operand, int sign) {
        return sides.isOneSided(operand)
                ? List.of(Sum.of(operand)
                        .times(sign)
                        .unless(operand.nullable() ? List.of(new IsNull(operand)) : List.of()))
                : List.of();
    }

    /** Integers that lie within half of their type's span have a difference that fits, and so does its negative. */
    private List<Sum> withoutWrapping(Expression first, Expression second, int sign) {
        List<Expression> outliers = new ArrayList<>();
        return addOutliers(first, outliers) && addOutliers(second, outliers)
                ? belowDifference(first, second, sign).stream()
                        .map(sum -> sum.unless(outliers))
                        .toList()
                : List.of();
    }

    private boolean addOutliers(Expression operand, List<Expression> outliers) {
        if (!sides.isOneSided(operand)) {
            return (operand instanceof Greatest || operand instanceof Least || operand instanceof Coalesce)
                    && operand.children().forall(child -> addOutliers(child, outliers));
        }
        // Most numbers are positive, and seconds since 1970 nearly fill an INT.
        long span = 1L << (operand.dataType().defaultSize() * Byte.SIZE - 1);
        long least = -(span >>> 5);
        Expression number = new Coordinate(operand, Coordinate.Edge.START);
        outliers.add(new Or(
                new LessThan(number, new Literal(least, DataTypes.LongType)),
                new GreaterThanOrEqual(number, new Literal(least + span, DataTypes.LongType))));
        return true;
    }

    /** {@code lost} is how much the result may be off by truncation. */
    private static List<Sum> scaled(List<Sum> sums, double factor, double lost) {
        return sums.stream()
                .map(sum -> less(sum.times(factor), lost).rounded(DOUBLE_ERROR))
                .toList();
    }

    /** A decimal is rounded to its last digit. */
    private static List<Sum> inexact(List<Sum> sums, DataType type) {
        if (!(type instanceof FractionalType)) {
            return sums;
        }
        double lost = type instanceof DecimalType decimal ? Math.pow(10, -decimal.scale()) : Float.MIN_NORMAL;
        return sums.stream()
                .map(sum -> less(sum, lost).rounded(type.equals(DataTypes.FloatType) ? FLOAT_ERROR : DOUBLE_ERROR))
                .toList();
    }

    /** A column that is made a {@code type} before another is taken from it loses a part of itself, not of the rest. */
    private static Sum roundedAlone(Sum sum, DataType type) {
        List<Sum.Term> columns = sum.terms().stream()
                .filter(term -> term.value().references().nonEmpty())
                .toList();
        if (columns.size() != 1 || !(type instanceof FloatType || type instanceof DoubleType)) {
            return sum;
        }
        Expression column = columns.get(0).value();
        Expression number =
                column.dataType() instanceof NumericType ? column : new Coordinate(column, Coordinate.Edge.START);
        return sum.plus(Sum.of(new Abs(Shift.asDouble(number), false))
                .times(-sum.rounding() * Math.abs(columns.get(0).factor())));
    }

    private static Sum less(Sum sum, double amount) {
        return amount == 0
                ? sum
                : sum.plus(Sum.of(new Literal(amount, DataTypes.DoubleType)).times(-1));
    }

    /** Within limits, so that a product neither overflows nor vanishes. */
    private static Optional<Double> positive(Expression constant) {
        return constant instanceof Literal literal && literal.dataType() instanceof NumericType
                ? Optional.ofNullable(literal.value()).map(Shift::toDouble).filter(n -> n >= 1e-6 && n <= 1e6 * 86_400)
                : Optional.empty();
    }

    private static boolean isWidening(Cast cast) {
        DataType from = cast.child().dataType();
        return from instanceof NumericType
                ? cast.dataType() instanceof NumericType
                        && (cast.dataType() instanceof FractionalType || Cast.canUpCast(from, cast.dataType()))
                : from instanceof DayTimeIntervalType duration
                        && cast.dataType() instanceof DayTimeIntervalType to
                        && to.endField() >= duration.endField();
    }

    /** The least integer has none, but {@link #withoutWrapping} rules that out. */
    private static boolean hasNegative(Expression value) {
        return !(value.dataType() instanceof IntegralType)
                || (value instanceof Subtract difference && wraps(difference))
                || value instanceof DateDiff;
    }

    private static boolean wraps(BinaryArithmetic operation) {
        return operation.dataType() instanceof IntegralType
                && !(operation instanceof IntegralDivide)
                && operation.evalMode().equals(EvalMode.LEGACY());
    }
}

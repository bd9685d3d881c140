package dev.bedroll.spark.range.condition;

import static dev.bedroll.spark.catalyst.Scala.none;

import dev.bedroll.spark.range.condition.Coordinate.Edge;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.NumericType;

/**
 * {@code base + factor * offset} as a bound of an interval: rounded outwards, and as far out as can be if it overflows
 * or is not a number. The base is a coordinate or a double.
 */
public final class Shift extends Computed {
    /** Beyond this, the query's own arithmetic may have overflowed to infinity. */
    static final double MAX_DOUBLE = 1e24;

    private static final double MAX_LONG = 0x1p62;

    private final double factor;
    private final double error;
    private final Edge edge;
    private final double errorOfBase;

    /** {@code error} is relative. With 0, the offset is whole and the factor 1 or -1. */
    public Shift(Expression base, Expression offset, double factor, double error, Edge edge) {
        super(base, offset);
        this.factor = factor;
        this.error = error;
        this.edge = edge;
        // Two integers are subtracted before anything is rounded, unless a column comes between them.
        this.errorOfBase = offset.foldable() ? 0 : error;
    }

    static Expression of(Expression base, Expression offset, double factor, double error, Edge edge) {
        Expression amount = offset.dataType() instanceof NumericType && error > 0
                ? asDouble(offset)
                : new Coordinate(offset, Edge.START);
        return new Shift(
                base.dataType().equals(DataTypes.DoubleType) ? base : new Coordinate(base, edge),
                error > 0 ? asDouble(amount) : amount,
                factor,
                error,
                edge);
    }

    /** A number as a double, moved outwards by the relative {@code error}. */
    static Expression widened(Expression number, double error, Edge edge) {
        return new Shift(asDouble(number), new Literal(0d, DataTypes.DoubleType), 1, error, edge);
    }

    static Expression asDouble(Expression number) {
        return number.dataType().equals(DataTypes.DoubleType) ? number : new Cast(number, DataTypes.DoubleType, none());
    }

    static double toDouble(Object number) {
        return number instanceof Decimal decimal ? decimal.toDouble() : ((Number) number).doubleValue();
    }

    public long apply(long base, long offset) {
        return offset == Long.MIN_VALUE ? edge.farthest() : add(base, factor < 0 ? -offset : offset);
    }

    public long apply(long base, double offset) {
        double exact = factor * offset;
        double slack = error * Math.abs(exact) + errorOfBase * Math.abs((double) base);
        double whole = edge == Edge.START ? Math.floor(exact - slack) : Math.ceil(exact + slack);
        return Math.abs(whole) < MAX_LONG && Math.abs(offset) < MAX_LONG ? add(base, (long) whole) : edge.farthest();
    }

    public double apply(double base, double offset) {
        if (!(Math.abs(base) < MAX_DOUBLE && Math.abs(offset) < MAX_DOUBLE)) {
            return edge == Edge.START ? Double.NEGATIVE_INFINITY : Double.NaN;
        }
        double slack = error * (Math.abs(base) + Math.abs(factor * offset));
        return base + factor * offset + (edge == Edge.START ? -slack : slack);
    }

    private long add(long base, long offset) {
        long sum = base + offset;
        return base == edge.farthest() || ((base ^ sum) & (offset ^ sum)) < 0 ? edge.farthest() : sum;
    }

    @Override
    protected Object applyBoxed(Object[] arguments) {
        if (!(arguments[0] instanceof Long base)) {
            return apply((double) arguments[0], (double) arguments[1]);
        }
        return arguments[1] instanceof Long offset
                ? apply(base.longValue(), offset.longValue())
                : apply(base.longValue(), (double) arguments[1]);
    }

    @Override
    public DataType dataType() {
        return children().head().dataType();
    }

    @Override
    public List<Object> args() {
        return List.of(children().head(), children().last(), factor, error, edge);
    }

    @Override
    public String toString() {
        Expression offset = children().last();
        Object constant = offset.foldable() ? offset.eval(null) : null;
        if (constant != null && Math.abs(factor * toDouble(constant)) < 1e-30) {
            return children().head().toString();
        }
        String times = Math.abs(factor) == 1 ? "" : Math.abs(factor) + " * ";
        return children().head() + (factor < 0 ? " - " : " + ") + times + (constant == null ? offset : constant);
    }
}

package dev.bedroll.spark.range;

import dev.bedroll.spark.range.condition.Computed;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.MathUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;

/** The sum of some longs, from the sums of their high and low halves: a long, or else an unscaled decimal. */
public final class Halves extends Computed {
    static final long LOW_BITS = 0xFFFFFFFFL;

    private final DataType type;

    public Halves(Expression high, Expression low, DataType type) {
        super(high, low);
        this.type = type;
    }

    @Override
    protected String method() {
        return type instanceof DecimalType ? "toDecimal" : "toLong";
    }

    /** It overflows as Spark's own sum does under ANSI rules. */
    public long toLong(long high, long low) {
        return MathUtils.multiplyExact(high + (low >>> Integer.SIZE), LOW_BITS + 1) + (low & LOW_BITS);
    }

    public Decimal toDecimal(long high, long low) {
        DecimalType decimal = (DecimalType) type;
        BigInteger unscaled = BigInteger.valueOf(high).shiftLeft(Integer.SIZE).add(BigInteger.valueOf(low));
        return Decimal.apply(new BigDecimal(unscaled, decimal.scale()), decimal.precision(), decimal.scale());
    }

    @Override
    protected Object applyBoxed(Object[] arguments) {
        long high = (long) arguments[0];
        long low = (long) arguments[1];
        return type instanceof DecimalType ? toDecimal(high, low) : (Object) toLong(high, low);
    }

    @Override
    public DataType dataType() {
        return type;
    }

    @Override
    public List<Object> args() {
        return List.of(children().head(), children().last(), type);
    }
}

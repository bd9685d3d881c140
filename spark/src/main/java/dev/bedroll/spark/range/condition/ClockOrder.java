package dev.bedroll.spark.range.condition;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** A coordinate for timestamps that agrees both with their order and with that of their differences from another. */
public final class ClockOrder extends Computed {
    private final String zone;

    public ClockOrder(Expression time, String zone) {
        super(time);
        this.zone = zone;
    }

    public long apply(long time) {
        return Clocks.of(zone).unambiguous(time);
    }

    @Override
    protected Object applyBoxed(Object[] arguments) {
        return apply((long) arguments[0]);
    }

    @Override
    public DataType dataType() {
        return DataTypes.LongType;
    }

    @Override
    public List<Object> args() {
        return List.of(children().head(), zone);
    }

    @Override
    public String toString() {
        return children().head().toString();
    }
}

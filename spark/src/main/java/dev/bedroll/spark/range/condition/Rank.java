package dev.bedroll.spark.range.condition;

import dev.bedroll.core.interval.ByteRanks;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;

/** The coordinate of a string or a binary value. Different values may share one. */
public final class Rank extends Computed {
    private final ByteRanks ranks;

    public Rank(Expression value, ByteRanks ranks) {
        super(value);
        this.ranks = ranks;
    }

    public static byte[] bytes(Object value) {
        return value instanceof UTF8String text ? text.getBytes() : (byte[]) value;
    }

    public long apply(UTF8String text) {
        return ranks.of(text.getBytes());
    }

    public long apply(byte[] bytes) {
        return ranks.of(bytes);
    }

    @Override
    protected Object applyBoxed(Object[] arguments) {
        return apply(bytes(arguments[0]));
    }

    @Override
    public DataType dataType() {
        return DataTypes.LongType;
    }

    @Override
    public List<Object> args() {
        return List.of(children().head(), ranks);
    }

    @Override
    public String toString() {
        return children().head().toString();
    }
}

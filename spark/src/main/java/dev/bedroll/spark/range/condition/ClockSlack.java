package dev.bedroll.spark.range.condition;

import dev.bedroll.spark.range.condition.Coordinate.Edge;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** A bound at some distance from a timestamp, moved outwards by as much as the {@link Clocks} change nearby. */
public final class ClockSlack extends Computed {
    private static final long MAX = Long.MAX_VALUE - Clocks.TWO_DAYS;

    private final String zone;
    private final Edge edge;

    public ClockSlack(Expression bound, Expression time, String zone, Edge edge) {
        super(bound, time);
        this.zone = zone;
        this.edge = edge;
    }

    static Expression of(Expression bound, Expression time, String zone, Edge edge) {
        return new ClockSlack(new Coordinate(bound, edge), new Coordinate(time, edge), zone, edge);
    }

    public long apply(long bound, long time) {
        if (bound < -MAX || bound > MAX) {
            return edge.farthest();
        }
        long drift = Clocks.of(zone).drift(Math.min(bound, time), Math.max(bound, time));
        return edge == Edge.START ? bound - drift : bound + drift;
    }

    @Override
    protected Object applyBoxed(Object[] arguments) {
        return apply((long) arguments[0], (long) arguments[1]);
    }

    @Override
    public DataType dataType() {
        return DataTypes.LongType;
    }

    @Override
    public List<Object> args() {
        return List.of(children().head(), children().last(), zone, edge);
    }

    @Override
    public String toString() {
        return children().head().toString();
    }
}

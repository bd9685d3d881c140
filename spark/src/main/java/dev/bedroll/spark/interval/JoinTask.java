package dev.bedroll.spark.interval;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.StructType;
import scala.collection.Iterator;

/**
 * An interval join with its expressions bound, as it is sent to tasks.
 *
 * @param residual bound to the left columns followed by the right ones
 */
public record JoinTask(
        Range probe,
        StructType probeSchema,
        Range build,
        int buildWidth,
        boolean buildIsLeft,
        List<Expression> residual,
        Broadcast<InternalRow[]> buildPages)
        implements Serializable {
    public Joiner open(Iterator<InternalRow> probeRows, int partition) {
        return new Joiner(this, BuildTable.of(buildPages.value(), buildWidth, build), probeRows, partition);
    }
}

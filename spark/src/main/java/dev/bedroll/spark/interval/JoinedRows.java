package dev.bedroll.spark.interval;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.immutable.Seq;

/** A joiner's output as rows, for plans that Spark does not compile. */
final class JoinedRows implements Iterator<InternalRow> {
    private final Joiner joiner;
    private final UnsafeProjection projection;
    private final SQLMetric outputRows;
    private final InternalRow matched = new GenericInternalRow(1);
    private final JoinedRow row;
    private final boolean tellsMatch;
    private boolean advanced;

    /** {@code columns} are bound as in {@link JoinSpec}. */
    JoinedRows(Joiner joiner, JoinTask task, Seq<Expression> columns) {
        this.joiner = joiner;
        this.projection = UnsafeProjection.create(columns);
        this.outputRows = task.metrics().get(JoinMetrics.OUTPUT_ROWS);
        this.row = new JoinedRow(new JoinedRow(joiner.probe(), joiner.build()), matched);
        this.tellsMatch = task.kind() == JoinKind.EXISTENCE;
    }

    @Override
    public boolean hasNext() {
        advanced = advanced || joiner.advance();
        return advanced;
    }

    @Override
    public InternalRow next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        advanced = false;
        outputRows.add(1);
        matched.setBoolean(0, tellsMatch && joiner.matched());
        return projection.apply(row);
    }
}

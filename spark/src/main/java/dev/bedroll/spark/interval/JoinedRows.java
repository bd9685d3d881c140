package dev.bedroll.spark.interval;

import java.util.Iterator;
import java.util.NoSuchElementException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.immutable.Seq;

/** A joiner's output as rows, for plans that Spark does not compile. */
final class JoinedRows implements Iterator<InternalRow> {
    private final Joiner joiner;
    private final UnsafeProjection projection;
    private final SQLMetric outputRows;
    private final JoinedRow pair = new JoinedRow();
    private boolean advanced;

    JoinedRows(Joiner joiner, Seq<Expression> columns, SQLMetric outputRows) {
        this.joiner = joiner;
        this.projection = UnsafeProjection.create(columns);
        this.outputRows = outputRows;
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
        return projection.apply(pair.apply(joiner.left(), joiner.right()));
    }
}

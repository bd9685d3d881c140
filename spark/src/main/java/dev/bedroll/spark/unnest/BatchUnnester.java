package dev.bedroll.spark.unnest;

import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** A {@link DictionaryUnnestExec} with its expressions bound to its input, as it is sent to tasks. */
public record BatchUnnester(
        List<Expression> collections,
        Expansion expansion,
        List<BoundReference> parents,
        List<DataType> generatedTypes,
        List<Expression> filters,
        int maxBatchRows)
        implements Serializable {

    /** Each batch is valid until the iterator is next used. */
    public Iterator<ColumnarBatch> unnest(int partition, Iterator<ColumnarBatch> input, SQLMetric outputRows) {
        return new UnnestedBatches(this, partition, input, outputRows);
    }
}

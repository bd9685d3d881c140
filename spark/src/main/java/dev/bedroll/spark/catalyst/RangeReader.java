package dev.bedroll.spark.catalyst;

import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.collection.Iterator;

/** A format's reader. It gives the rows of a range of a file, or batches that it passes off as rows. */
public record RangeReader(Function1<PartitionedFile, Iterator<InternalRow>> function) implements Serializable {
    /** The batches of one range. */
    public static final class Open implements Closeable {
        private final Iterator<?> batches;

        private Open(Iterator<?> batches) {
            this.batches = batches;
        }

        public ColumnarBatch next() {
            return (ColumnarBatch) batches.next();
        }

        @Override
        public void close() throws IOException {
            if (batches instanceof Closeable open) {
                open.close();
            }
        }
    }

    /** Only for a reader of batches. */
    public Open open(PartitionedFile range) {
        return new Open(function.apply(range));
    }
}

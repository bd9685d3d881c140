package dev.bedroll.spark.scan.read;

import com.google.common.collect.Iterators;
import java.io.Closeable;
import java.io.IOException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.AbstractIterator;

/** Batches or their rows, as Spark takes them from a reader: it passes a batch off as a row. */
final class ScanIterator extends AbstractIterator<Object> implements Closeable {
    private final Batches batches;
    private final java.util.Iterator<?> items;

    private ScanIterator(Batches batches, boolean givesBatches) {
        this.batches = batches;
        this.items =
                givesBatches ? batches : Iterators.concat(Iterators.transform(batches, ColumnarBatch::rowIterator));
    }

    @SuppressWarnings("unchecked")
    static scala.collection.Iterator<InternalRow> of(Batches batches, boolean givesBatches) {
        return (scala.collection.Iterator<InternalRow>)
                (scala.collection.Iterator<?>) new ScanIterator(batches, givesBatches);
    }

    @Override
    public boolean hasNext() {
        return items.hasNext();
    }

    @Override
    public Object next() {
        return items.next();
    }

    @Override
    public void close() throws IOException {
        batches.close();
    }
}

package dev.bedroll.spark.interval;

import java.io.Serializable;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import scala.Option;
import scala.collection.Iterator;
import scala.jdk.javaapi.CollectionConverters;

/** Broadcasts rows as the pages of a {@link RowStore}: a few large objects, where Spark would ship one for each row. */
record PackedRows() implements BroadcastMode, Serializable {
    @Override
    public Object transform(InternalRow[] rows) {
        return transform(CollectionConverters.asScala(Arrays.asList(rows).iterator()), Option.empty());
    }

    @Override
    public Object transform(Iterator<InternalRow> rows, Option<Object> sizeHint) {
        RowStore store = new RowStore();
        while (rows.hasNext()) {
            store.add((UnsafeRow) rows.next());
        }
        return store.pages();
    }

    @Override
    public BroadcastMode canonicalized() {
        return this;
    }
}

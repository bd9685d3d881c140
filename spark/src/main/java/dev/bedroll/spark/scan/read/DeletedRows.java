package dev.bedroll.spark.scan.read;

import dev.bedroll.spark.catalyst.RangeReader;
import dev.bedroll.spark.source.ParquetRequest;
import java.io.Closeable;
import java.io.IOException;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Looks up whether rows of a file are deleted, by following the table's own reader through the same range. */
final class DeletedRows implements Closeable {
    private final ParquetRequest.Deletions deletions;
    private final PartitionedFile file;
    private final OnHeapColumnVector marks = new OnHeapColumnVector(1, DataTypes.ByteType);
    private RangeReader.@Nullable Open batches;
    private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0], 0);
    private long first;

    DeletedRows(ParquetRequest.Deletions deletions, PartitionedFile file) {
        this.deletions = deletions;
        this.file = file;
    }

    int column() {
        return deletions.column();
    }

    /** The rows must come after those of the call before. */
    ColumnVector marks(ColumnVector rowIndexes, int count) {
        marks.reserve(count);
        if (deletions.mayBeIn(file)) {
            for (int i = 0; i < count; i++) {
                marks.putByte(i, mark(rowIndexes.getLong(i)));
            }
        }
        return marks;
    }

    /** That reader has no filter, so the rows of one of its batches are consecutive. */
    private byte mark(long row) {
        while (row >= first + batch.numRows()) {
            if (batches == null) {
                batches = deletions.reader().open(file);
            }
            batch = batches.next();
            first = batch.column(ParquetRequest.Deletions.ROW_INDEX).getLong(0);
        }
        return batch.column(ParquetRequest.Deletions.MARK).getByte(Math.toIntExact(row - first));
    }

    @Override
    public void close() throws IOException {
        if (batches != null) {
            batches.close();
        }
    }
}

package dev.bedroll.spark.scan.read;

import dev.bedroll.parquet.decode.RowGroups;
import dev.bedroll.parquet.decode.Runs;
import dev.bedroll.spark.source.ParquetRequest;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.vectorized.ColumnVectorUtils;
import org.apache.spark.sql.execution.vectorized.ConstantColumnVector;
import org.apache.spark.sql.execution.vectorized.OnHeapColumnVector;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** The columns of one file's batches that are not in its pages: partition values, defaults, and facts about rows. */
final class AddedColumns implements Closeable {
    private static final int NONE = -1;

    /** For each column of a batch. */
    private final @Nullable ColumnVector[] constants;

    private final int rowIndex;
    private final OnHeapColumnVector rowIndexes = new OnHeapColumnVector(1, DataTypes.LongType);
    private final @Nullable DeletedRows deleted;

    /** {@code isStored} tells the columns that the file has, by their ordinals. */
    AddedColumns(FileReader scan, PartitionedFile file, IntPredicate isStored) throws LeftToSpark {
        StructType required = scan.request.required();
        StructType partitions = scan.request.partitions();
        this.constants = new ColumnVector[required.length() + partitions.length()];
        this.rowIndex = scan.request.rowIndex();
        if (rowIndex != NONE
                && (isStored.test(rowIndex) || !(required.fields()[rowIndex].dataType() instanceof LongType))) {
            throw new LeftToSpark(Count.OTHER_TYPE);
        }
        InternalRow defaults = new GenericInternalRow(ResolveDefaultColumns.existenceDefaultValues(required));
        for (int i = 0; i < required.length(); i++) {
            if (!defaults.isNullAt(i) && !isStored.test(i)) {
                if (!(required.fields()[i].dataType() instanceof AtomicType)) {
                    throw new LeftToSpark(Count.OTHER_TYPE);
                }
                constants[i] = constant(required, defaults, i, scan.maxBatchRows);
            }
        }
        for (int i = 0; i < partitions.length(); i++) {
            constants[required.length() + i] = constant(partitions, file.partitionValues(), i, scan.maxBatchRows);
        }
        ParquetRequest.Deletions deletions = scan.request.deletions();
        this.deleted = deletions == null ? null : new DeletedRows(deletions, file);
    }

    private static ColumnVector constant(StructType schema, InternalRow values, int ordinal, int rows) {
        ConstantColumnVector vector = new ConstantColumnVector(rows, schema.fields()[ordinal].dataType());
        ColumnVectorUtils.populate(vector, values, ordinal);
        return vector;
    }

    ColumnarBatch withConstants(ColumnVector[] stored, int rows) {
        ColumnVector[] all = new ColumnVector[constants.length];
        Arrays.setAll(all, i -> constants[i] == null ? stored[i] : constants[i]);
        return new ColumnarBatch(all, rows);
    }

    /** Puts in the columns that follow from where the first {@code count} of {@code rows} are in the file. */
    void numberRows(ColumnVector[] columns, RowGroups group, Runs rows, int count) {
        if (rowIndex == NONE) {
            return;
        }
        long before = group.rowsBefore();
        rowIndexes.reserve(count);
        rows.forFirst(count, (index, row) -> rowIndexes.putLong(index, before + row));
        columns[rowIndex] = rowIndexes;
        if (deleted != null) {
            columns[deleted.column()] = deleted.marks(rowIndexes, count);
        }
    }

    @Override
    public void close() throws IOException {
        if (deleted != null) {
            deleted.close();
        }
    }
}

package dev.bedroll.spark.source;

import dev.bedroll.spark.catalyst.RangeReader;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What a table asks of a Parquet reader, in the names that its files have.
 *
 * @param filters by which row groups and pages may be left out
 * @param deletions null unless a column of {@code required} says which rows are deleted
 */
public record ParquetRequest(
        StructType required,
        StructType partitions,
        List<Filter> filters,
        @Nullable Deletions deletions) implements Serializable {
    /** The column that is to say where in its file each row is, or -1. */
    public int rowIndex() {
        return List.of(required.fieldNames()).indexOf(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME());
    }

    /**
     * How to fill {@code column}, where 0 stands for a row that is not deleted.
     *
     * @param key which only a file with deleted rows has among its metadata
     * @param reader gives batches of every row's {@link #ROW_INDEX} and {@link #MARK}
     */
    public record Deletions(int column, String key, RangeReader reader) implements Serializable {
        public static final int ROW_INDEX = 0;
        public static final int MARK = 1;

        public boolean mayBeIn(PartitionedFile file) {
            return file.otherConstantMetadataColumnValues().contains(key);
        }
    }
}

package dev.bedroll.spark.source;

import dev.bedroll.spark.catalyst.Scala;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** Gives Spark's Parquet reader filters that the plan must not print, because they hold values from the data. */
final class FilteredParquetFormat extends ParquetFileFormat {
    final List<Filter> hidden;

    FilteredParquetFormat(List<Filter> hidden) {
        this.hidden = hidden;
    }

    @Override
    public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
            SparkSession session,
            StructType dataSchema,
            StructType partitionSchema,
            StructType required,
            Seq<Filter> filters,
            scala.collection.immutable.Map<String, String> options,
            Configuration conf) {
        return super.buildReaderWithPartitionValues(
                session, dataSchema, partitionSchema, required, Scala.concat(filters, hidden), options, conf);
    }
}

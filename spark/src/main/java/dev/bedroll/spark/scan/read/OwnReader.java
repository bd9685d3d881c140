package dev.bedroll.spark.scan.read;

import dev.bedroll.spark.catalyst.RangeReader;
import dev.bedroll.spark.source.ParquetRequest;
import dev.bedroll.spark.source.ParquetScan;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.VariantMetadata;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/** Bedroll's reader for one scan, on the driver. */
public record OwnReader(ScanSpec spec, Counts counts) implements ParquetScan.Replacement {
    /** Whether there is a vector for every part of {@code type}. */
    public static boolean reads(DataType type) {
        return !type.existsRecursively(
                part -> !(part instanceof UserDefinedType<?> own ? reads(own.sqlType()) : isKnown(part)));
    }

    private static boolean isKnown(DataType type) {
        return type instanceof NumericType
                || type instanceof BooleanType
                || type instanceof StringType
                || type instanceof BinaryType
                || type instanceof DateType
                || type instanceof TimestampType
                || type instanceof TimestampNTZType
                || type instanceof AnsiIntervalType
                || type instanceof ArrayType
                || type instanceof MapType
                || (type instanceof StructType struct && !VariantMetadata.isVariantStruct(struct));
    }

    @Override
    public RangeReader build(
            SparkSession session,
            ParquetRequest request,
            Configuration configuration,
            ParquetOptions options,
            boolean givesBatches,
            RangeReader sparks) {
        counts.register(session.sparkContext());
        SharedSettings settings = new SharedSettings(session, configuration);
        int maxBatchRows = session.sessionState().conf().parquetVectorizedReaderBatchSize();
        return new RangeReader(new FileReader(this, request, settings, maxBatchRows, options, givesBatches, sparks));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof OwnReader reader && spec.canonical().equals(reader.spec.canonical());
    }

    @Override
    public int hashCode() {
        return spec.canonical().hashCode();
    }
}

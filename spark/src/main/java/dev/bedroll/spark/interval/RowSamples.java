package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;

import dev.bedroll.spark.catalyst.Expressions;
import dev.bedroll.spark.catalyst.FileTasks;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.footer.ColumnChunk;
import dev.bedroll.spark.footer.FileFooter;
import dev.bedroll.spark.footer.RowGroup;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal$;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.Option;

/** Reads a few rows of a Parquet scan on the driver, with Spark's own reader, and remembers the latest samples. */
final class RowSamples {
    private static final int ROWS_PER_GROUP = 2048;
    private static final int MAX_REMEMBERED = 32;

    /** Reading a row group's first rows fetches its whole chunks, so large ones are left alone. */
    private static final long MAX_CHUNK_BYTES = 32 << 20;

    private record Spot(String path, long length, long modified, long midpoint) {}

    private record Key(List<Spot> spots, StructType schema) {}

    private static final Map<Key, List<InternalRow>> REMEMBERED =
            Collections.synchronizedMap(new LinkedHashMap<>(16, 0.75f, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<Key, List<InternalRow>> eldest) {
                    return size() > MAX_REMEMBERED;
                }
            });

    private RowSamples() {}

    /** The first rows of the first, middle and last row groups. A partition column is taken to have one value. */
    static List<InternalRow> of(HadoopFsRelation relation, List<FileFooter> footers, List<Attribute> columns)
            throws IOException {
        List<Attribute> stored = columns.stream()
                .filter(column ->
                        relation.partitionSchema().getFieldIndex(column.name()).isEmpty())
                .toList();
        List<Spot> all = new ArrayList<>();
        for (FileFooter footer : footers) {
            FileStatus file = footer.file();
            for (RowGroup group : footer.rowGroups()) {
                if (group.rows() > 0 && bytes(footer, group, stored) <= MAX_CHUNK_BYTES) {
                    all.add(new Spot(
                            FileTasks.nameOf(file), file.getLen(), file.getModificationTime(), group.midpoint()));
                }
            }
        }
        Key key = new Key(
                all.isEmpty()
                        ? all
                        : Stream.of(0, all.size() / 2, all.size() - 1)
                                .distinct()
                                .map(all::get)
                                .toList(),
                DataTypeUtils.fromAttributes(seq(stored)));
        List<InternalRow> rows = REMEMBERED.get(key);
        if (rows == null) {
            rows = read(relation, key);
            REMEMBERED.put(key, rows);
        }
        if (stored.size() == columns.size()) {
            return rows;
        }
        UnsafeProjection withPartitions = UnsafeProjection.create(Expressions.bindAll(
                seq(columns.stream()
                        .<Expression>map(column -> stored.contains(column) ? column : anyValue(column.dataType()))
                        .toList()),
                seq(stored)));
        return rows.stream()
                .<InternalRow>map(row -> withPartitions.apply(row).copy())
                .toList();
    }

    private static Expression anyValue(DataType type) {
        return new Cast(
                Literal$.MODULE$.apply(type instanceof DatetimeType ? "2000-01-01" : "0"), type, Option.apply("UTC"));
    }

    private static long bytes(FileFooter footer, RowGroup group, List<Attribute> columns) {
        return columns.stream()
                .flatMap(column -> footer.field(List.of(column.name())).stream())
                .flatMap(field -> group.chunks(field).stream())
                .mapToLong(ColumnChunk::compressedBytes)
                .sum();
    }

    private static List<InternalRow> read(HadoopFsRelation relation, Key key) throws IOException {
        SparkSession session = relation.sparkSession();
        Function1<PartitionedFile, scala.collection.Iterator<InternalRow>> reader = relation.fileFormat()
                .buildReaderWithPartitionValues(
                        session,
                        relation.dataSchema(),
                        new StructType(),
                        key.schema(),
                        seqOf(),
                        Scala.with(relation.options(), FileFormat.OPTION_RETURNING_BATCH(), "false"),
                        session.sessionState().newHadoopConfWithOptions(relation.options()));
        List<InternalRow> sample = new ArrayList<>();
        for (Spot spot : key.spots()) {
            scala.collection.Iterator<InternalRow> rows = reader.apply(new PartitionedFile(
                    InternalRow.empty(),
                    SparkPath.fromUrlString(spot.path()),
                    spot.midpoint(),
                    1,
                    new String[0],
                    spot.modified(),
                    spot.length(),
                    Scala.map(Map.of())));
            try {
                for (int i = 0; i < ROWS_PER_GROUP && rows.hasNext(); i++) {
                    sample.add(rows.next().copy());
                }
            } finally {
                if (rows instanceof Closeable open) {
                    open.close();
                }
            }
        }
        return sample;
    }
}

package dev.bedroll.spark.bed;

import static dev.bedroll.spark.catalyst.Scala.list;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The {@code bed} data source: BED3 to BED12, with any further columns. */
public final class BedFormat extends TextTableFormat {
    private static final DataType LIST = DataTypes.createArrayType(DataTypes.IntegerType, false);
    private static final StructType STANDARD = new StructType()
            .add("chrom", DataTypes.StringType)
            .add("start", DataTypes.LongType)
            .add("end", DataTypes.LongType)
            .add("name", DataTypes.StringType)
            .add("score", DataTypes.IntegerType)
            .add("strand", DataTypes.StringType)
            .add("thickStart", DataTypes.LongType)
            .add("thickEnd", DataTypes.LongType)
            .add("itemRgb", DataTypes.StringType)
            .add("blockCount", DataTypes.IntegerType)
            .add("blockSizes", LIST)
            .add("blockStarts", LIST);
    private static final int SCORE = 4;
    private static final int STRAND = 5;
    private static final int SAMPLED_LINES = 10_000;

    @Override
    public String shortName() {
        return "bed";
    }

    @Override
    public boolean isSplitable(
            SparkSession session, scala.collection.immutable.Map<String, String> options, Path file) {
        return TextInput.uncompressed(file.getName()).equals(file.getName());
    }

    @Override
    public boolean supportDataType(DataType type) {
        return STANDARD.exists(column -> DataType.equalsIgnoreNullability(column.dataType(), type))
                || type instanceof DoubleType;
    }

    /** Columns are standard for as long as the first lines fit them, as in BED6+4. The rest are text. */
    @Override
    protected StructType columnsOf(List<Path> files, Configuration conf) throws IOException {
        List<StructField> standard = list(STANDARD);
        int width = 0;
        UnsafeRowWriter unused = new UnsafeRowWriter(0);
        for (int i = 0; i < files.size() && width == 0; i++) {
            try (BedLines line = new BedLines(new Lines(files.get(i), 0, Long.MAX_VALUE, conf))) {
                for (int sampled = 0; sampled < SAMPLED_LINES && line.advance(); sampled++) {
                    width = sampled == 0 ? line.fields() : width;
                    for (int field = 0; field < Math.min(line.fields(), standard.size()); field++) {
                        if (BedCursor.write(line, field, standard.get(field).dataType(), unused, -1)
                                && (field != STRAND || line.text(field).matches("[-+.*?]"))) {
                            continue;
                        }
                        if (field == SCORE && BedCursor.write(line, field, DataTypes.DoubleType, unused, -1)) {
                            standard.set(field, DataTypes.createStructField("score", DataTypes.DoubleType, true));
                        } else {
                            standard.subList(field, standard.size()).clear();
                        }
                    }
                }
            }
        }
        return new StructType(IntStream.range(0, Math.max(width, 3))
                .mapToObj(field -> field < standard.size()
                        ? standard.get(field)
                        : DataTypes.createStructField("column" + (field + 1), DataTypes.StringType, true))
                .toArray(StructField[]::new));
    }

    @Override
    protected Cursor open(PartitionedFile split, StructType all, StructType wanted, Configuration conf)
            throws IOException {
        return new BedCursor(new BedLines(new Lines(split.toPath(), split.start(), split.length(), conf)), all, wanted);
    }
}

package dev.bedroll.cli.sql;

import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.Job;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.RelationProvider;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;
import scala.collection.immutable.Map;
import scala.collection.immutable.Seq;

/**
 * Reads a folder with some partition columns as text. That takes a schema, which SQL cannot give to a path. This is a
 * file format in name only, because SQL lets no other source read a path.
 */
public final class TextPartitions implements RelationProvider, org.apache.spark.sql.execution.datasources.FileFormat {
    /** The option that names the source which reads the files. */
    static final String SOURCE = "filesSource";

    static final String PATH = "filesPath";

    /** The option that names the columns, with slashes between them. */
    static final String COLUMNS = "textColumns";

    @Override
    public BaseRelation createRelation(SQLContext context, Map<String, String> options) {
        List<String> text = List.of(options.apply(COLUMNS).split("/", -1));
        DataFrameReader reader =
                context.sparkSession().read().format(options.apply(SOURCE)).options(options);
        StructType schema = new StructType(
                Arrays.stream(reader.load(options.apply(PATH)).schema().fields())
                        .map(column -> text.contains(column.name())
                                ? DataTypes.createStructField(column.name(), DataTypes.StringType, true)
                                : column)
                        .toArray(StructField[]::new));
        return ((LogicalRelation) reader.schema(schema)
                        .load(options.apply(PATH))
                        .queryExecution()
                        .analyzed())
                .relation();
    }

    @Override
    public Option<StructType> inferSchema(SparkSession session, Map<String, String> options, Seq<FileStatus> files) {
        return Option.empty();
    }

    @Override
    public OutputWriterFactory prepareWrite(
            SparkSession session, Job job, Map<String, String> options, StructType schema) {
        throw new UnsupportedOperationException("a quoted path is only read");
    }
}

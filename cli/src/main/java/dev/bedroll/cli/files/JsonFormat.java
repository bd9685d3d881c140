package dev.bedroll.cli.files;

import static dev.bedroll.spark.catalyst.Scala.optional;
import static dev.bedroll.spark.catalyst.Scala.seqOf;

import dev.bedroll.spark.bed.BadRowException;
import dev.bedroll.spark.bed.TextTableFormat;
import dev.bedroll.spark.catalyst.Scala;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JacksonParser;
import org.apache.spark.sql.catalyst.json.JsonInferSchema;
import org.apache.spark.sql.catalyst.json.JsonInferSchema$;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** JSON and JSON Lines, with the types that Spark infers from all the objects. */
public final class JsonFormat extends TextTableFormat {
    @Override
    public String shortName() {
        return "json objects";
    }

    private static JSONOptions options() {
        SQLConf conf = SQLConf.get();
        return new JSONOptions(Scala.map(Map.of()), conf.sessionLocalTimeZone(), conf.columnNameOfCorruptRecord());
    }

    @Override
    protected StructType columnsOf(List<Path> files, Configuration conf) throws IOException {
        JSONOptions options = options();
        JsonInferSchema inference = new JsonInferSchema(options);
        DataType all = new StructType();
        for (Path path : files) {
            try (JsonFile file = new JsonFile(path, conf, options)) {
                for (DataType one = file.next(inference::inferField);
                        one != null;
                        one = file.next(inference::inferField)) {
                    all = one.equals(all)
                            ? all
                            : JsonInferSchema$.MODULE$.compatibleType(all, one, DataTypes.StringType);
                }
            }
        }
        return (StructType) optional(inference.canonicalizeType(all, options))
                .orElseThrow(() -> new BadRowException(files.get(0), "line 1", "the file has no fields"));
    }

    @Override
    protected Cursor open(PartitionedFile split, StructType all, StructType wanted, Configuration conf)
            throws IOException {
        JSONOptions options = options();
        JacksonParser rows = new JacksonParser(wanted, options, false, seqOf());
        JsonFile file = new JsonFile(split.toPath(), conf, options);
        return new Cursor() {
            @Override
            public @Nullable InternalRow next() {
                return file.next(
                        parser -> rows.parse(parser, (factory, own) -> JsonFile.lend(own), own -> UTF8String.EMPTY_UTF8)
                                .head());
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }
}

package dev.bedroll.cli.files;

import dev.bedroll.spark.bed.BadRowException;
import dev.bedroll.spark.bed.TextTableFormat;
import dev.bedroll.spark.catalyst.Scala;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.csv.CSVInferSchema;
import org.apache.spark.sql.catalyst.csv.CSVOptions;
import org.apache.spark.sql.catalyst.csv.UnivocityParser;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** CSV and TSV. A column's type is the narrowest that fits all its values, by Spark's rules. */
public final class DelimitedFormat extends TextTableFormat {
    /** A postal code or an id would lose its zeros as a number, and Java reads "5d" as one. */
    private static final Pattern NOT_A_NUMBER =
            Pattern.compile("[-+]?0\\d+|[-+]?[\\d.]+[dDfF]|[-+]?[\\d.]*\\d,[\\d.,]+");

    @Override
    public String shortName() {
        return "delimited";
    }

    private static CSVOptions options() {
        return new CSVOptions(Scala.map(Map.of()), false, SQLConf.get().sessionLocalTimeZone());
    }

    @Override
    protected StructType columnsOf(List<Path> files, Configuration conf) throws IOException {
        CSVInferSchema inference = new CSVInferSchema(options());
        List<String> names = List.of();
        DataType[] types = {};
        for (Path path : files) {
            try (DelimitedFile file = new DelimitedFile(path, conf)) {
                if (names.isEmpty()) {
                    names = file.names;
                    types = Collections.nCopies(names.size(), DataTypes.NullType)
                            .toArray(DataType[]::new);
                } else if (!file.names.isEmpty() && !file.names.equals(names)) {
                    throw file.bad("the columns are " + file.names + ", but an earlier file's are " + names);
                }
                for (@Nullable String[] row = file.next(); row != null; row = file.next()) {
                    for (int i = 0; i < row.length; i++) {
                        String cell = row[i];
                        if (cell != null && !(types[i] instanceof StringType)) {
                            types[i] = NOT_A_NUMBER.matcher(cell).matches()
                                    ? DataTypes.StringType
                                    : inference.inferField(types[i], cell);
                        }
                    }
                }
            }
        }
        if (names.isEmpty()) {
            throw new BadRowException(files.get(0), "line 1", "the file is empty");
        }
        return new StructType(inference.toStructFields(types, names.toArray(String[]::new)));
    }

    @Override
    protected Cursor open(PartitionedFile split, StructType all, StructType wanted, Configuration conf)
            throws IOException {
        UnivocityParser converters = new UnivocityParser(all, options());
        int[] places =
                Arrays.stream(wanted.fieldNames()).mapToInt(all::fieldIndex).toArray();
        List<Function1<String, Object>> conversions = Arrays.stream(wanted.fields())
                .map(column -> column.dataType() instanceof StringType
                        ? (Function1<String, Object>) UTF8String::fromString
                        : converters.makeConverter(column.name(), column.dataType(), true))
                .toList();
        InternalRow row = new GenericInternalRow(places.length);
        DelimitedFile file = new DelimitedFile(split.toPath(), conf);
        return new Cursor() {
            @Override
            public @Nullable InternalRow next() {
                @Nullable String[] cells = file.next();
                for (int i = 0; cells != null && i < places.length; i++) {
                    row.update(i, conversions.get(i).apply(cells[places[i]]));
                }
                return cells == null ? null : row;
            }

            @Override
            public void close() throws IOException {
                file.close();
            }
        };
    }
}

package dev.bedroll.cli.output;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.ToPrettyString;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Turns values into text. Scalars read as Spark shows them. Nested values get what Spark leaves out, field names and
 * quotes around strings: {@code [{sku: 7, tags: ['a, b', NULL]}]}.
 */
final class RowText {
    /** Formats the value at a position of a row, struct or array. The value is not null. */
    interface Formatter {
        String format(SpecializedGetters values, int position);
    }

    private final String timeZone;
    private final List<Formatter> columns;

    RowText(StructType schema, String timeZone) {
        this.timeZone = timeZone;
        this.columns = Arrays.stream(schema.fields())
                .map(field -> formatter(field.dataType()))
                .toList();
    }

    /** The row's cells, null where it is NULL. */
    @Nullable
    String[] of(InternalRow row) {
        @Nullable String[] cells = new String[columns.size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = row.isNullAt(i) ? null : columns.get(i).format(row, i);
        }
        return cells;
    }

    Formatter formatter(DataType type) {
        if (type instanceof ArrayType array) {
            Formatter element = nested(array.elementType());
            return (values, position) -> {
                ArrayData elements = values.getArray(position);
                return join("[", elements.numElements(), i -> element.format(elements, i), "]");
            };
        }
        if (type instanceof MapType map) {
            Formatter key = nested(map.keyType());
            Formatter value = nested(map.valueType());
            return (values, position) -> {
                MapData entries = values.getMap(position);
                IntFunction<String> entry =
                        i -> key.format(entries.keyArray(), i) + ": " + value.format(entries.valueArray(), i);
                return join("{", entries.numElements(), entry, "}");
            };
        }
        if (type instanceof StructType struct) {
            String[] names = struct.fieldNames();
            List<Formatter> fields = Arrays.stream(struct.fields())
                    .map(field -> nested(field.dataType()))
                    .toList();
            return (values, position) -> {
                InternalRow row = values.getStruct(position, names.length);
                return join(
                        "{", names.length, i -> names[i] + ": " + fields.get(i).format(row, i), "}");
            };
        }
        if (type instanceof StringType || type instanceof IntegralType) {
            return (values, position) -> values.get(position, type).toString();
        }
        Expression shown = new ToPrettyString(new BoundReference(0, type, false), Option.apply(timeZone));
        return (values, position) -> shown.eval(new GenericInternalRow(new Object[] {values.get(position, type)}))
                .toString();
    }

    /** For a value inside another, which may be null. */
    private Formatter nested(DataType type) {
        Formatter plain = formatter(type);
        boolean quoted = type instanceof StringType;
        return (values, position) -> {
            if (values.isNullAt(position)) {
                return "NULL";
            }
            String text = plain.format(values, position);
            return quoted ? "'" + text.replace("'", "''") + "'" : text;
        };
    }

    private static String join(String open, int count, IntFunction<String> part, String close) {
        return IntStream.range(0, count).mapToObj(part).collect(joining(", ", open, close));
    }
}

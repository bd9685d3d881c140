package dev.bedroll.cli.output;

import dev.bedroll.cli.files.UniqueNames;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Readies values for Spark's JSON writer, which repeats a repeated name and prints a map's keys in internal form. */
record JsonKeys(RowText text) {
    /** {@code type} with unique field names, and text for the keys of maps. */
    static DataType type(DataType type) {
        if (type instanceof StructType struct) {
            List<String> names = UniqueNames.of(List.of(struct.fieldNames()));
            return new StructType(IntStream.range(0, names.size())
                    .mapToObj(i -> DataTypes.createStructField(names.get(i), type(struct.fields()[i].dataType()), true))
                    .toArray(StructField[]::new));
        }
        if (type instanceof MapType map) {
            return DataTypes.createMapType(DataTypes.StringType, type(map.valueType()));
        }
        return type instanceof ArrayType array ? DataTypes.createArrayType(type(array.elementType())) : type;
    }

    /** Turns a value of {@code type}, which is not null, into one of {@link #type}. */
    UnaryOperator<Object> converter(DataType type) {
        if (!type.existsRecursively(part -> part instanceof MapType map && !(map.keyType() instanceof StringType))) {
            return UnaryOperator.identity();
        }
        if (type instanceof ArrayType array) {
            UnaryOperator<Object> element = converter(array.elementType());
            return value -> convert((ArrayData) value, array.elementType(), element);
        }
        if (type instanceof MapType map) {
            RowText.Formatter key = text.formatter(map.keyType());
            UnaryOperator<Object> element = converter(map.valueType());
            return value -> {
                MapData entries = (MapData) value;
                Object[] keys = new Object[entries.numElements()];
                Arrays.setAll(keys, i -> UTF8String.fromString(key.format(entries.keyArray(), i)));
                return new ArrayBasedMapData(
                        new GenericArrayData(keys), convert(entries.valueArray(), map.valueType(), element));
            };
        }
        StructField[] fields = ((StructType) type).fields();
        List<UnaryOperator<Object>> converters =
                Arrays.stream(fields).map(field -> converter(field.dataType())).toList();
        return value -> {
            InternalRow row = (InternalRow) value;
            Object[] cells = new Object[fields.length];
            for (int i = 0; i < cells.length; i++) {
                if (!row.isNullAt(i)) {
                    cells[i] = converters.get(i).apply(row.get(i, fields[i].dataType()));
                }
            }
            return new GenericInternalRow(cells);
        };
    }

    private static ArrayData convert(ArrayData elements, DataType type, UnaryOperator<Object> converter) {
        Object[] converted = new Object[elements.numElements()];
        for (int i = 0; i < converted.length; i++) {
            if (!elements.isNullAt(i)) {
                converted[i] = converter.apply(elements.get(i, type));
            }
        }
        return new GenericArrayData(converted);
    }
}

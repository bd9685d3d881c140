package dev.bedroll.testing;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** Draws nested types, and writes SQL for values of them with nulls and empty collections at every level. */
public final class RandomNested {
    /** How to make a value of each type from an int, which is written {@code #}. */
    public static final Map<DataType, String> LEAVES = leaves(
            "INT", "pmod(#, 3)",
            "STRING", "repeat('é', pmod(#, 3))",
            "BIGINT", "# * 1000000007L",
            "DOUBLE", "# / 7D",
            "BOOLEAN", "# % 2 = 0",
            "TINYINT", "# % 100",
            "SMALLINT", "# % 10000",
            "FLOAT", "# / 3",
            "DECIMAL(9, 2)", "# % 10000 / 4",
            "DECIMAL(18, 3)", "# / 8",
            "DECIMAL(30, 5)", "# * 100000000L",
            "BINARY", "CAST(# AS STRING)",
            "DATE", "date_from_unix_date(# % 20000)",
            "TIMESTAMP", "timestamp_seconds(abs(# DIV 2))",
            "TIMESTAMP_NTZ", "timestamp_seconds(abs(# DIV 2))",
            "INTERVAL YEAR TO MONTH", "make_ym_interval(0, # % 100)",
            "INTERVAL DAY TO SECOND", "make_dt_interval(# % 100)",
            "STRING COLLATE UTF8_LCASE", "hex(#)",
            "VARIANT", "parse_json('[' || # || ']')");

    private final Random random;
    private final List<DataType> leaves;

    public RandomNested(Random random, List<DataType> leaves) {
        this.random = random;
        this.leaves = leaves;
    }

    private static Map<DataType, String> leaves(String... pairs) {
        Map<DataType, String> leaves = new LinkedHashMap<>();
        for (int i = 0; i < pairs.length; i += 2) {
            leaves.put(DataType.fromDDL(pairs[i]), "CAST(" + pairs[i + 1] + " AS " + pairs[i] + ")");
        }
        return leaves;
    }

    public DataType type(int depth) {
        return switch (depth == 0 ? 0 : random.nextInt(8)) {
            case 0 -> Seeds.pick(random, leaves);
            case 1, 2, 3 -> struct(depth);
            case 4, 5 -> DataTypes.createArrayType(type(depth - 1));
            default -> DataTypes.createMapType(key(), type(depth - 1));
        };
    }

    public StructType struct(int depth) {
        StructType struct = new StructType();
        for (int i = random.nextInt(3); i >= -1; i--) {
            struct = struct.add("f" + struct.length(), type(random.nextInt(depth)));
        }
        return struct;
    }

    private DataType key() {
        return random.nextBoolean() ? DataTypes.IntegerType : StructType.fromDDL("f0 INT, f1 STRING");
    }

    /** Writes a table with an {@code id} and {@code columns}, and makes it the view {@code t}. */
    public static void createTable(SparkSession spark, StructType columns, int rows, String format) {
        spark.conf().set("spark.sql.mapKeyDedupPolicy", "LAST_WIN");

        String folder = TestFolders.create().resolve("t").toString();
        spark.sql("SELECT id, " + values(columns) + " FROM range(0, " + rows + ", 1, 1)")
                .write()
                .format(format)
                .save(folder);
        spark.read()
                .format(format)
                .schema(columns.add("id", "long"))
                .load(folder)
                .createOrReplaceTempView("t");
    }

    /** A select list that makes {@code columns} from an {@code id}. Keys may repeat, so the last must win. */
    public static String values(StructType columns) {
        return Arrays.stream(columns.fields())
                .map(column ->
                        value(column.dataType(), "hash(id, '" + column.name() + "')", 0) + " AS " + column.name())
                .collect(joining(", "));
    }

    private static String value(DataType type, String seed, int depth) {
        return "IF(pmod(" + seed + ", 7) = 0, NULL, " + present(type, seed, depth) + ")";
    }

    private static String present(DataType type, String seed, int depth) {
        String index = "i" + depth;
        String each = "transform(slice(array(1, 2, 3), 1, pmod(hash(" + seed + "), 4)), " + index + " -> %s)";
        String inner = "hash(" + seed + ", " + index + ")";
        if (type instanceof ArrayType array) {
            return each.replace("%s", value(array.elementType(), inner, depth + 1));
        }
        if (type instanceof MapType map) {
            String entry = present(map.keyType(), inner, depth + 1) + ", " + value(map.valueType(), inner, depth + 1);
            return "map_from_entries(" + each.replace("%s", "struct(" + entry + ")") + ")";
        }
        if (type instanceof StructType struct) {
            return Arrays.stream(struct.fields())
                    .map(field -> "'" + field.name() + "', "
                            + value(field.dataType(), "hash(" + seed + ", '" + field.name() + "')", depth))
                    .collect(joining(", ", "named_struct(", ")"));
        }
        return LEAVES.get(type).replace("#", seed);
    }
}

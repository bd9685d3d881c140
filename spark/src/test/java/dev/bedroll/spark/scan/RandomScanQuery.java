package dev.bedroll.spark.scan;

import dev.bedroll.spark.source.LeafPaths;
import dev.bedroll.testing.Seeds;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DatetimeType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Draws a query on the view {@code t} that lets a scan leave out rows, elements or values. */
final class RandomScanQuery {
    private static final List<String> ROW_FILTERS = List.of(
            "id % 9 = 2", "id % 50 < 6", "id BETWEEN 20 AND 31", "id IN (3, 52, 53, 399)", "id % 2 = 0", "id > 40");

    private final Random random;
    private final StringBuilder generators = new StringBuilder();
    private final List<String> conditions = new ArrayList<>();
    private int names;

    RandomScanQuery(Random random) {
        this.random = random;
    }

    String query(StructType table) {
        List<StructField> fields = List.of(table.fields()).subList(1, table.length());
        if (random.nextBoolean()) {
            conditions.add(Seeds.pick(random, ROW_FILTERS));
        }
        if (random.nextInt(4) == 0) {
            StructField column = Seeds.pick(random, fields);
            conditions.add("hash(to_json(struct(" + reach(column.name(), column.dataType(), false) + "))) % 7 = 0");
        }
        if (random.nextInt(3) == 0) {
            StructField column = Seeds.pick(random, fields);
            comparison(column.name(), column.dataType()).ifPresent(conditions::add);
        }
        List<String> columns = new ArrayList<>(List.of(random.nextInt(4) == 0 ? "place" : "id"));
        for (int i = random.nextInt(3); i >= 0; i--) {
            StructField column = Seeds.pick(random, fields);
            columns.add(reach(column.name(), column.dataType(), true));
        }
        conditions.add("true");
        return "SELECT " + String.join(", ", columns) + " FROM t" + generators + " WHERE "
                + String.join(" AND ", conditions);
    }

    private String reach(String value, DataType type, boolean mayUnnest) {
        int choice = random.nextInt(12);
        if (choice == 0 || LeafPaths.parts(type).isEmpty()) {
            return value;
        }
        if (choice == 1) {
            return type instanceof StructType || random.nextBoolean()
                    ? "(" + value + " IS NULL)"
                    : "size(" + value + ")";
        }
        if (type instanceof StructType struct) {
            StructField field = Seeds.pick(random, List.of(struct.fields()));
            return reach(value + "." + field.name(), field.dataType(), mayUnnest);
        }
        String name = "v" + names++;
        boolean unnests = mayUnnest && names < 4 && random.nextBoolean();
        String view = random.nextBoolean() ? " LATERAL VIEW " : " LATERAL VIEW OUTER ";
        if (type instanceof MapType map) {
            String key = key(map.keyType()).orElseThrow();
            if (unnests) {
                generators.append(view + "explode(" + value + ") AS k" + name + ", " + name);
                conditions.add(Seeds.pick(random, List.of("true", "k" + name + " = " + key)));
                return reach(name, map.valueType(), true);
            }
            return choice == 2
                    ? "map_contains_key(" + value + ", " + key + ")"
                    : reach(value + "[" + key + "]", map.valueType(), mayUnnest);
        }
        DataType element = ((ArrayType) type).elementType();
        if (unnests) {
            generators.append(view
                    + (choice == 2 ? "posexplode(" + value + ") AS p" + name + ", " : "explode(" + value + ") AS ")
                    + name);
            keyTest(name, element).ifPresent(conditions::add);
            return reach(name, element, true);
        }
        return keyTest(name, element)
                .filter(test -> choice < 5)
                .map(test -> "filter(" + value + ", " + name + " -> " + test + ")")
                .orElseGet(() -> reach("get(" + value + ", " + random.nextInt(2) + ")", element, mayUnnest));
    }

    private Optional<String> comparison(String value, DataType type) {
        if (type instanceof StructType struct) {
            StructField field = Seeds.pick(random, List.of(struct.fields()));
            return comparison(value + "." + field.name(), field.dataType());
        }
        String operator = Seeds.pick(random, List.of(" = ", " <=> ", " < ", " <= ", " > ", " >= "));
        return key(type)
                .or(() -> Optional.of("CAST(0.02 AS " + type.sql() + ")").filter(any -> type instanceof FractionalType))
                .or(() -> Optional.of("DATE'1970-01-03'").filter(any -> type instanceof DatetimeType))
                .map(constant -> random.nextBoolean() ? value + operator + constant : constant + operator + value);
    }

    private Optional<String> keyTest(String value, DataType type) {
        if (type instanceof StructType struct) {
            return Stream.of(struct.fields())
                    .flatMap(field -> keyTest(value + "." + field.name(), field.dataType()).stream())
                    .findFirst();
        }
        return key(type).map(key -> value + " IN (" + key + ", " + key(type).orElseThrow() + ")");
    }

    private Optional<String> key(DataType type) {
        int small = random.nextInt(8);
        if (type instanceof StringType) {
            return Optional.of(small == 0 ? "''" : "'k" + small + "'");
        }
        return type instanceof IntegralType ? Optional.of(Integer.toString(small)) : Optional.empty();
    }
}

package dev.bedroll.spark.scan;

import static java.util.stream.Collectors.joining;

import dev.bedroll.spark.scan.read.Pick;
import dev.bedroll.spark.scan.read.ScanSpec;
import dev.bedroll.spark.scan.read.Use;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Says what a scan leaves out, for a decision. */
final class ScanWords {
    private static final int MAX_KEYS = 5;

    private final List<String> parts = new ArrayList<>(List.of("read by Bedroll"));

    private ScanWords() {}

    static String of(ScanSpec spec, List<Attribute> columns) {
        ScanWords words = new ScanWords();
        if (!spec.conditions().isEmpty()) {
            words.parts.add("filters first on "
                    + spec.tested().stream()
                            .map(path -> name(path, columns))
                            .sorted()
                            .collect(joining(", ")));
        }
        new TreeMap<>(spec.row().parts())
                .forEach((i, use) ->
                        words.addPicks(columns.get(i).name(), columns.get(i).dataType(), use));
        spec.required().keySet().stream()
                .map(path -> "skips row groups by the keys of " + name(path, columns))
                .sorted()
                .forEach(words.parts::add);
        return String.join("; ", words.parts);
    }

    private static String name(List<Integer> path, List<Attribute> columns) {
        StringBuilder name = new StringBuilder(columns.get(path.get(0)).name());
        DataType type = columns.get(path.get(0)).dataType();
        for (int ordinal : path.subList(1, path.size())) {
            StructField field = ((StructType) type).fields()[ordinal];
            name.append('.').append(field.name());
            type = field.dataType();
        }
        return name.toString();
    }

    private void addPicks(String name, DataType type, Use use) {
        if (use.isWhole()) {
            return;
        }
        if (type instanceof StructType struct) {
            for (int i = 0; i < struct.length(); i++) {
                addPicks(name + "." + struct.fields()[i].name(), struct.fields()[i].dataType(), use.field(i));
            }
        } else if (type instanceof ArrayType array) {
            addPick(name, use);
            addPicks(name, array.elementType(), use.element());
        } else if (type instanceof MapType map) {
            addPick(name, use);
            addPicks(name + ".value", map.valueType(), use.element().field(1));
        }
    }

    private void addPick(String name, Use use) {
        Pick pick = use.pick();
        if (pick.isByKey()) {
            String keys = pick.keys().size() > MAX_KEYS
                    ? pick.keys().size() + " keys"
                    : pick.keys().stream().map(Object::toString).sorted().collect(joining(", "));
            parts.add("of " + name + " only the entries for " + keys);
        } else if (pick.isSome()) {
            parts.add("of " + name + " only the first " + pick.first());
        } else if (pick.equals(Pick.ALL) && use.element().equals(Use.NULLNESS)) {
            parts.add("of " + name + " only the size");
        }
    }
}

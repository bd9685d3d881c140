package dev.bedroll.spark.footer;

import dev.bedroll.spark.footer.Field.Kind;
import dev.bedroll.spark.footer.Field.Levels;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;

/** A Parquet schema as Spark sees it, by the format's backward-compatibility rules for lists and maps. */
final class FileSchema {
    private static final List<String> MAP_STEPS = List.of(LeafPaths.KEY, LeafPaths.VALUE);

    private final List<Field> leaves = new ArrayList<>();
    private final List<List<String>> physicalPaths;
    private final Field root;

    FileSchema(MessageType message) {
        physicalPaths = message.getPaths().stream().map(List::of).toList();
        root = struct(message, List.of(), new Levels(0, 0));
    }

    Field root() {
        return root;
    }

    /** In the order of a row group's column chunks. */
    List<Field> leaves() {
        return leaves;
    }

    List<String> physicalPath(int leaf) {
        return physicalPaths.get(leaf);
    }

    private Field struct(GroupType group, List<String> path, Levels levels) {
        List<Field> members = new ArrayList<>();
        for (Type member : group.getFields()) {
            List<String> memberPath = LeafPaths.step(path, member.getName());
            members.add(
                    member.isRepetition(Repetition.REPEATED)
                            ? twoLevelList(member, memberPath, levels)
                            : value(member, memberPath, levels));
        }
        return Field.parent(path, Kind.STRUCT, levels, members, leaves.size());
    }

    /** One occurrence of {@code type}, under a parent at {@code outer}. */
    private Field value(Type type, List<String> path, Levels outer) {
        Levels levels = enter(type, outer);
        if (type.isPrimitive()) {
            Field leaf = Field.leaf(path, levels, type.asPrimitiveType(), leaves.size());
            leaves.add(leaf);
            return leaf;
        }
        GroupType group = type.asGroupType();
        LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
        if (group.getFieldCount() == 1 && group.getType(0).isRepetition(Repetition.REPEATED)) {
            Type repeated = group.getType(0);
            if (annotation instanceof ListLogicalTypeAnnotation) {
                return isElement(repeated, group.getName())
                        ? twoLevelList(repeated, path, levels)
                        : collection(repeated.asGroupType(), List.of(LeafPaths.ELEMENT), path, levels);
            }
            boolean isMap =
                    annotation instanceof MapLogicalTypeAnnotation || annotation instanceof MapKeyValueTypeAnnotation;
            if (isMap && !repeated.isPrimitive() && repeated.asGroupType().getFieldCount() <= MAP_STEPS.size()) {
                return collection(repeated.asGroupType(), MAP_STEPS, path, levels);
            }
        }
        return struct(group, path, levels);
    }

    private Field twoLevelList(Type element, List<String> path, Levels outer) {
        Field child = value(element, LeafPaths.step(path, LeafPaths.ELEMENT), outer);
        return Field.parent(path, Kind.TWO_LEVEL_LIST, enter(element, outer), List.of(child), leaves.size());
    }

    /** The fields of {@code repeated} count by position: writers disagree on their names. */
    private Field collection(GroupType repeated, List<String> steps, List<String> path, Levels outer) {
        Levels levels = enter(repeated, outer);
        List<Field> children = new ArrayList<>();
        for (int i = 0; i < repeated.getFieldCount(); i++) {
            children.add(value(repeated.getType(i), LeafPaths.step(path, steps.get(i)), levels));
        }
        return Field.parent(path, Kind.COLLECTION, levels, children, leaves.size());
    }

    private static boolean isElement(Type repeated, String listName) {
        return repeated.isPrimitive()
                || repeated.asGroupType().getFieldCount() > 1
                || repeated.getName().equals("array")
                || repeated.getName().equals(listName + "_tuple");
    }

    private static Levels enter(Type type, Levels outer) {
        return switch (type.getRepetition()) {
            case REQUIRED -> outer;
            case OPTIONAL -> new Levels(outer.repetition(), outer.definition() + 1);
            case REPEATED -> new Levels(outer.repetition() + 1, outer.definition() + 1);
        };
    }
}

package dev.bedroll.spark.footer;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** A struct, array, map or leaf of one file. It is a handle into the row groups of that file only. */
public final class Field {
    enum Kind {
        LEAF,
        STRUCT,
        COLLECTION,
        /** An array whose repeated field is itself the element. */
        TWO_LEVEL_LIST
    }

    /** Parquet's levels: how many repeated fields, and how many repeated or optional ones, lead to a place. */
    record Levels(int repetition, int definition) {}

    private final List<String> path;
    private final Kind kind;
    private final Levels levels;
    private final @Nullable PrimitiveType type;
    private final int firstLeaf;
    private final int endLeaf;
    private final Map<String, List<Field>> childrenByFoldedName;

    private Field(
            List<String> path,
            Kind kind,
            Levels levels,
            @Nullable PrimitiveType type,
            int firstLeaf,
            int endLeaf,
            List<Field> children) {
        this.path = path;
        this.kind = kind;
        this.levels = levels;
        this.type = type;
        this.firstLeaf = firstLeaf;
        this.endLeaf = endLeaf;
        childrenByFoldedName = children.isEmpty() ? Map.of() : new HashMap<>();
        for (Field child : children) {
            childrenByFoldedName
                    .computeIfAbsent(fold(child.name()), name -> new ArrayList<>(1))
                    .add(child);
        }
    }

    static Field leaf(List<String> path, Levels levels, PrimitiveType type, int index) {
        return new Field(path, Kind.LEAF, levels, type, index, index + 1, List.of());
    }

    static Field parent(List<String> path, Kind kind, Levels levels, List<Field> children, int endLeaf) {
        int firstLeaf = children.isEmpty() ? endLeaf : children.get(0).firstLeaf;
        return new Field(path, kind, levels, null, firstLeaf, endLeaf, children);
    }

    /** The path, spelt as in the file. */
    public List<String> path() {
        return path;
    }

    public boolean isLeaf() {
        return kind == Kind.LEAF;
    }

    /** Whether this is an array or a map. */
    public boolean isCollection() {
        return kind == Kind.COLLECTION || kind == Kind.TWO_LEVEL_LIST;
    }

    /** Whether this is an array in a legacy encoding, annotated or not, whose repeated field is itself the element. */
    public boolean isTwoLevelList() {
        return kind == Kind.TWO_LEVEL_LIST;
    }

    /** A leaf's physical type and logical type annotation. */
    public PrimitiveType type() {
        if (type == null) {
            throw new IllegalArgumentException(path + " is not a leaf");
        }
        return type;
    }

    /** For a collection, the levels of its elements. */
    Levels levels() {
        return levels;
    }

    /** The leaves at or under this field are those from {@code firstLeaf()} up to, but without, {@code endLeaf()}. */
    int firstLeaf() {
        return firstLeaf;
    }

    int endLeaf() {
        return endLeaf;
    }

    /** The field at {@code steps} below this one. A name that matches two fields matches neither. */
    Optional<Field> find(List<String> steps, boolean caseSensitive) {
        Field field = this;
        for (String step : steps) {
            field = field.child(step, caseSensitive);
            if (field == null) {
                return Optional.empty();
            }
        }
        return Optional.of(field);
    }

    private @Nullable Field child(String name, boolean caseSensitive) {
        Field match = null;
        for (Field child : childrenByFoldedName.getOrDefault(fold(name), List.of())) {
            if (!caseSensitive || child.name().equals(name)) {
                if (match != null) {
                    return null;
                }
                match = child;
            }
        }
        return match;
    }

    private String name() {
        return path.get(path.size() - 1);
    }

    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}

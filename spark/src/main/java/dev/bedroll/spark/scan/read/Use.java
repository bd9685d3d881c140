package dev.bedroll.spark.scan.read;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;

/**
 * What a query sees of a value, beyond whether it is null. In place of the rest, a scan may give anything.
 *
 * @param parts a struct's by ordinal. A list's element is its part 0, and a map is a list of structs of two fields.
 * @param pick for a list
 */
public record Use(boolean isWhole, Map<Integer, Use> parts, Pick pick) implements Serializable {
    public static final Use WHOLE = new Use(true, Map.of(), Pick.ALL);
    public static final Use NULLNESS = new Use(false, Map.of(), Pick.NONE);

    public static Use ofField(int ordinal, Use field) {
        return new Use(false, Map.of(ordinal, field), Pick.NONE);
    }

    public static Use ofElements(Pick pick, Use element) {
        return new Use(false, Map.of(0, element), pick);
    }

    public Use field(int ordinal) {
        return isWhole ? this : parts.getOrDefault(ordinal, NULLNESS);
    }

    public Use element() {
        return field(0);
    }

    public Use and(Use other) {
        if (isWhole || other.isWhole) {
            return WHOLE;
        }
        Map<Integer, Use> both = new HashMap<>(parts);
        other.parts.forEach((ordinal, part) -> both.merge(ordinal, part, Use::and));
        return new Use(false, both, pick.and(other.pick));
    }
}

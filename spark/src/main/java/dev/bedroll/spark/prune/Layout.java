package dev.bedroll.spark.prune;

import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.types.DataType;

/** How a source stores its leaves. A path has a field's name, "element", "key" or "value" for each step. */
interface Layout {
    /** Knows nothing, so leaves are judged by their types. */
    Layout UNKNOWN = new Layout() {};

    /** What reading the leaf costs, comparable among the leaves of one source. */
    default double cost(List<String> path, DataType type) {
        return type.defaultSize();
    }

    /** The fewest fields that the reader can be asked for from the structs in the array at {@code path}. */
    default int minElementFields(List<String> path) {
        return 1;
    }

    /** Whether the reader keeps two map keys apart when they differ only in a field that is not read. */
    default boolean narrowsKeys() {
        return true;
    }

    /** Why the reader might give wrong values if it were asked for {@code column} as {@code type}. */
    default Optional<String> misreads(String column, DataType type) {
        return Optional.empty();
    }
}

package dev.bedroll.cli.files;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Makes names differ in more than letter case, as Spark needs them to. */
public final class UniqueNames {
    private UniqueNames() {}

    /** A repeated name gets its place, as in {@code a, b, a_3}. */
    public static List<String> of(List<String> names) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.addAll(names);
        List<String> unique = new ArrayList<>();
        for (String name : names) {
            String free = name;
            if (!seen.add(name)) {
                while (!taken.add(free)) {
                    free += "_" + (unique.size() + 1);
                }
            }
            unique.add(free);
        }
        return unique;
    }
}

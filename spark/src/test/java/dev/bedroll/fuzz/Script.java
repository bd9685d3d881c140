package dev.bedroll.fuzz;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Statements, of which the last gives the rows to compare.
 *
 * @param ordered whether their order counts
 */
record Script(List<String> statements, boolean ordered) {
    private static final Pattern EITHER = Pattern.compile("«([^¦]*)¦([^»]*)»");

    /** A place where Bedroll gets its own syntax, and stock Spark what that means. */
    static String either(String bedroll, String stock) {
        return "«" + bedroll + "¦" + stock + "»";
    }

    List<String> spelt(boolean forBedroll) {
        return statements.stream()
                .map(statement -> EITHER.matcher(statement).replaceAll(forBedroll ? "$1" : "$2"))
                .toList();
    }
}

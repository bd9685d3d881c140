package dev.bedroll.cli.files;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells a header from a row of data. */
final class Headers {
    private static final Pattern DATA =
            Pattern.compile("[-+]?(\\d+[.,]?\\d*|\\.\\d+)([eE][-+]?\\d+)?|\\d{4}-\\d\\d-\\d\\d.*");
    private static final Pattern ABSENT = Pattern.compile("(?i)|[-.?]|#?n/?a|nan|null|none|\\\\N|[-+]?inf(inity)?");
    private static final Pattern YEAR = Pattern.compile("(19|20)\\d\\d");

    private Headers() {}

    /** Whether the first of {@code rows} names the columns of the others. */
    static boolean isFirst(List<@Nullable String[]> rows) {
        return !hasData(rows.get(0)) || hasTextAboveData(rows) || hasRunOfYears(rows);
    }

    static boolean hasData(@Nullable String[] row) {
        return IntStream.range(0, row.length).anyMatch(column -> isData(Cells.text(row, column)));
    }

    /** The surest sign: a word above a column of numbers or dates. */
    static boolean hasTextAboveData(List<@Nullable String[]> rows) {
        return IntStream.range(0, rows.get(0).length).anyMatch(column -> {
            String name = Cells.text(rows.get(0), column);
            List<String> below = rows.stream()
                    .skip(1)
                    .map(row -> Cells.text(row, column))
                    .filter(ABSENT.asMatchPredicate().negate())
                    .toList();
            return !isData(name)
                    && !ABSENT.matcher(name).matches()
                    && !below.isEmpty()
                    && below.stream().allMatch(Headers::isData);
        });
    }

    /** As in {@code country,2020,2021}, unless the next row has years there too. */
    private static boolean hasRunOfYears(List<@Nullable String[]> rows) {
        @Nullable String[] first = rows.get(0);
        int[] columns = IntStream.range(0, first.length)
                .filter(column -> isData(Cells.text(first, column)))
                .toArray();
        if (columns.length < 2 || rows.size() < 2 || !areYears(first, columns) || areYears(rows.get(1), columns)) {
            return false;
        }
        int[] years = Arrays.stream(columns)
                .map(column -> Integer.parseInt(Cells.text(first, column)))
                .toArray();
        int step = years[1] - years[0];
        return Set.of(1, 5, 10).contains(Math.abs(step))
                && IntStream.range(1, years.length).allMatch(i -> years[i] - years[i - 1] == step);
    }

    private static boolean areYears(@Nullable String[] row, int[] columns) {
        return Arrays.stream(columns)
                .allMatch(column -> YEAR.matcher(Cells.text(row, column)).matches());
    }

    private static boolean isData(String cell) {
        return DATA.matcher(cell).matches();
    }
}

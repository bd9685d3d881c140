package dev.bedroll.cli.files;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the titles above a header. A title has one filled cell, the first. In doubt a row is no title, so it stays. */
final class Titles {
    private Titles() {}

    /**
     * How many of the first {@code rows} are titles.
     *
     * @param lines where each row begins
     * @param allowsBare whether a title may lack the empty cells with which a spreadsheet pads it
     */
    static int count(List<@Nullable String[]> rows, List<Long> lines, boolean allowsBare) {
        int titles = 0;
        while (titles < rows.size() && Cells.used(rows.get(titles)) == 1) {
            titles++;
        }
        if (titles == 0 || titles == rows.size() || Headers.hasData(rows.get(0))) {
            return 0;
        }
        List<@Nullable String[]> table = rows.subList(titles, rows.size());
        @Nullable String[] header = table.get(0);
        int width = Cells.used(header);
        boolean isBare = rows.get(0).length == 1;
        if ((isBare && !allowsBare)
                || width < 2
                || !Headers.isFirst(table)
                || IntStream.range(1, width)
                        .anyMatch(column -> Cells.text(header, column).isEmpty())
                || (!isBare && table.stream().anyMatch(row -> Cells.used(row) > width))) {
            return 0;
        }
        if (Headers.hasTextAboveData(table) || lines.get(titles) > lines.get(titles - 1) + 1) {
            return titles;
        }
        // "name" above "Smith, John" is a header, and so is "name," above "Ann,x".
        boolean isPhrase = Arrays.stream(header).anyMatch(cell -> cell != null && cell.startsWith(" "));
        return isPhrase || (!isBare && width == 2) ? 0 : titles;
    }
}

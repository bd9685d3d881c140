package dev.bedroll.cli.files;

import org.jspecify.annotations.Nullable;

/** Measures of a CSV record. */
final class Cells {
    private Cells() {}

    /** The number of cells up to the last that holds something. */
    static int used(@Nullable String[] row) {
        int used = row.length;
        while (used > 0 && (row[used - 1] == null || "".equals(row[used - 1]))) {
            used--;
        }
        return used;
    }

    /** Whether it has a cell for each column, and none but empty ones beyond. */
    static boolean fit(@Nullable String[] row, int width) {
        return row.length >= width && used(row) <= width;
    }

    /** An empty line, or a spreadsheet's empty row. Quotes make a value even of nothing. */
    static boolean areBlank(@Nullable String[] row) {
        for (String cell : row) {
            if (cell != null) {
                return row.length == 1 && !cell.isEmpty() && cell.isBlank();
            }
        }
        return true;
    }

    /** A cell without the spaces around it, and empty if there is none. */
    static String text(@Nullable String[] row, int column) {
        String cell = column < row.length ? row[column] : null;
        return cell == null ? "" : cell.strip();
    }
}

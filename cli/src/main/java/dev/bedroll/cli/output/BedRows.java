package dev.bedroll.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Iterator;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Prints rows as BED: tabs, no header, a dot for NULL, and lists with commas. */
final class BedRows {
    private BedRows() {}

    static void print(StructType schema, Iterator<InternalRow> rows, String timeZone, Writer out) throws IOException {
        StructField[] columns = schema.fields();
        if (columns.length < 3
                || !(columns[1].dataType() instanceof IntegralType && columns[2].dataType() instanceof IntegralType)) {
            throw new IllegalArgumentException(
                    "BED needs chrom, start and end as its first columns, not " + schema.toDDL());
        }
        RowText text = new RowText(schema, timeZone);
        for (long number = 1; rows.hasNext(); number++) {
            @Nullable String[] cells = text.of(rows.next());
            if (cells[0] == null || !isInterval(cells[1], cells[2])) {
                throw new IllegalArgumentException("row " + number + " is no BED interval: "
                        + Arrays.asList(cells).subList(0, 3));
            }
            for (int i = 0; i < cells.length; i++) {
                String cell = cells[i];
                if (cell != null && StringUtils.containsAny(cell, '\t', '\n', '\r')) {
                    throw new IllegalArgumentException(
                            "row " + number + " has a tab or a line break, which BED cannot hold");
                }
                if (cell != null && columns[i].dataType() instanceof ArrayType) {
                    cell = cell.substring(1, cell.length() - 1).replace(", ", ",");
                }
                out.write(cell == null || cell.isEmpty() ? "." : cell);
                out.write(i + 1 < cells.length ? '\t' : '\n');
            }
        }
    }

    private static boolean isInterval(@Nullable String start, @Nullable String end) {
        return start != null
                && end != null
                && Long.parseLong(start) >= 0
                && Long.parseLong(start) <= Long.parseLong(end);
    }
}

package dev.bedroll.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.Iterator;
import java.util.StringJoiner;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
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
        RowText.@Nullable Formatter[] elements = new RowText.Formatter[columns.length];
        for (int i = 0; i < columns.length; i++) {
            elements[i] = columns[i].dataType() instanceof ArrayType array ? text.formatter(array.elementType()) : null;
        }
        StringBuilder line = new StringBuilder();
        for (long number = 1; rows.hasNext(); number++) {
            line.setLength(0);
            InternalRow row = rows.next();
            @Nullable String[] cells = text.of(row);
            if (!isChrom(cells[0]) || !isInterval(cells[1], cells[2])) {
                throw new IllegalArgumentException("row " + number + " is no BED interval: "
                        + Arrays.asList(cells).subList(0, 3));
            }
            for (int i = 0; i < cells.length; i++) {
                RowText.Formatter element = elements[i];
                String cell = cells[i] == null || element == null ? cells[i] : list(row.getArray(i), element, number);
                if (cell != null && (cell.indexOf('\t') >= 0 || cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0)) {
                    throw new IllegalArgumentException(
                            "row " + number + " has a tab or a line break, which BED cannot hold");
                }
                line.append(cell == null || cell.isEmpty() ? "." : cell).append(i + 1 < cells.length ? '\t' : '\n');
            }
            out.append(line);
        }
    }

    private static String list(ArrayData elements, RowText.Formatter formatter, long row) {
        StringJoiner list = new StringJoiner(",");
        for (int i = 0; i < elements.numElements(); i++) {
            String element = elements.isNullAt(i) ? "" : formatter.format(elements, i);
            if (element.isEmpty() || element.contains(",")) {
                throw new IllegalArgumentException("row " + row
                        + " has a list element that is NULL, is empty or has a comma, which BED cannot hold");
            }
            list.add(element);
        }
        return list.toString();
    }

    /** A reader would take the row for a comment, or cut it at the space. */
    private static boolean isChrom(@Nullable String name) {
        return name != null && !name.isEmpty() && !name.startsWith("#") && !name.contains(" ");
    }

    private static boolean isInterval(@Nullable String start, @Nullable String end) {
        return start != null
                && end != null
                && Long.parseLong(start) >= 0
                && Long.parseLong(start) <= Long.parseLong(end);
    }
}

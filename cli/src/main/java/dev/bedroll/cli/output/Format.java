package dev.bedroll.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.Locale;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** The ways to print a result. Each prints rows as they come, holding a bounded number. */
public enum Format {
    TABLE,
    CSV;

    /** Prints rows of {@code schema}, with timestamps in {@code timeZone}. */
    public void print(StructType schema, Iterator<InternalRow> rows, String timeZone, Writer out) throws IOException {
        RowPrinter printer = switch (this) {
            case TABLE -> new TablePrinter(schema, out);
            case CSV -> new CsvPrinter(schema, out);
        };
        RowText text = new RowText(schema, timeZone);
        // A query that fails before its first row prints nothing, not even a header.
        boolean more = rows.hasNext();
        printer.begin();
        for (; more; more = rows.hasNext()) {
            printer.row(text.of(rows.next()));
        }
        printer.end();
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

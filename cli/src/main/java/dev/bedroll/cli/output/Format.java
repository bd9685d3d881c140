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
    CSV,
    TSV,
    JSON,
    JSONL,
    MARKDOWN,
    VERTICAL;

    /** Prints rows of {@code schema}, with timestamps in {@code timeZone}. */
    public void print(StructType schema, Iterator<InternalRow> rows, String timeZone, Writer out) throws IOException {
        RowPrinter printer = switch (this) {
            case TABLE -> new TablePrinter(schema, out);
            case CSV, TSV -> new CsvPrinter(schema, this == CSV ? ',' : '\t', out);
            case MARKDOWN -> new MarkdownPrinter(schema, out);
            case VERTICAL -> new VerticalPrinter(schema, out);
            case JSON, JSONL -> null;
        };
        // A query that fails before its first row prints nothing, not even a header.
        boolean more = rows.hasNext();
        if (printer == null) {
            JsonRows.print(schema, rows, timeZone, this == JSON, out);
            return;
        }
        RowText text = new RowText(schema, timeZone);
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

package dev.bedroll.cli.output;

import java.io.IOException;
import java.io.Writer;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** CSV with a header, quoted as in RFC 4180. NULL is an empty field, and an empty string is {@code ""}. */
record CsvPrinter(StructType schema, char separator, Writer out) implements RowPrinter {
    @Override
    public void begin() throws IOException {
        row(schema.fieldNames());
    }

    @Override
    public void row(@Nullable String[] cells) throws IOException {
        for (int i = 0; i < cells.length; i++) {
            if (i > 0) {
                out.write(separator);
            }
            String cell = cells[i];
            if (cell != null) {
                out.write(needsQuotes(cell) ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
            }
        }
        out.write('\n');
    }

    private boolean needsQuotes(String cell) {
        for (int i = 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if (c == separator || c == '"' || c == '\n' || c == '\r') {
                return true;
            }
        }
        return cell.isEmpty();
    }
}

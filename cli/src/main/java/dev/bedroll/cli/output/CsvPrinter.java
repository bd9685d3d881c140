package dev.bedroll.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** CSV with a header, quoted as in RFC 4180. NULL is an empty field, and an empty string is {@code ""}. */
record CsvPrinter(StructType schema, char separator, Writer out) implements RowPrinter {
    /** A reader could take it for a comment, or find another separator in it. */
    private static final Pattern MISLEADING_NAME = Pattern.compile("^#|[;|]");

    @Override
    public void begin() throws IOException {
        write(
                schema.fieldNames(),
                name -> needsQuotes(name) || MISLEADING_NAME.matcher(name).find());
    }

    @Override
    public void row(@Nullable String[] cells) throws IOException {
        write(cells, this::needsQuotes);
    }

    private void write(@Nullable String[] cells, Predicate<String> isQuoted) throws IOException {
        for (int i = 0; i < cells.length; i++) {
            if (i > 0) {
                out.write(separator);
            }
            String cell = cells[i];
            if (cell != null) {
                out.write(isQuoted.test(cell) ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
            }
        }
        out.write('\n');
    }

    private boolean needsQuotes(String cell) {
        for (int i = 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            if (c == separator || c == '"' || c == '\t' || c == '\n' || c == '\r') {
                return true;
            }
        }
        // Many readers trim what is not quoted.
        return cell.isEmpty() || cell.startsWith(" ") || cell.endsWith(" ");
    }
}

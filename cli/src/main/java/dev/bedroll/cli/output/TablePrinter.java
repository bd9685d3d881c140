package dev.bedroll.cli.output;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Aligned columns, with numbers to the right. It holds one page of rows at a time. A page that needs wider columns than
 * those before it gets the header again.
 */
final class TablePrinter implements RowPrinter {
    private static final int PAGE_ROWS = 1000;

    private final Writer out;
    private final List<String> header;
    private final List<Boolean> numeric;
    private final int[] widths;
    private final List<List<String>> page = new ArrayList<>();
    private boolean headerDue = true;
    private long rows;

    TablePrinter(StructType schema, Writer out) {
        this.out = out;
        this.header =
                Arrays.stream(schema.fieldNames()).map(TerminalText::escape).toList();
        this.numeric = Arrays.stream(schema.fields())
                .map(field -> field.dataType() instanceof NumericType)
                .toList();
        this.widths = header.stream().mapToInt(TerminalText::width).toArray();
    }

    @Override
    public void row(@Nullable String[] cells) throws IOException {
        List<String> shown = Arrays.stream(cells).map(TerminalText::cell).toList();
        for (int i = 0; i < widths.length; i++) {
            int width = TerminalText.width(shown.get(i));
            headerDue |= width > widths[i];
            widths[i] = Math.max(widths[i], width);
        }
        page.add(shown);
        rows++;
        if (page.size() == PAGE_ROWS) {
            printPage();
        }
    }

    @Override
    public void end() throws IOException {
        printPage();
        out.write(rows == 1 ? "(1 row)\n" : "(" + rows + " rows)\n");
    }

    private void printPage() throws IOException {
        if (headerDue) {
            printLine(header);
            out.write(Arrays.stream(widths)
                    .mapToObj(width -> "-".repeat(width + 2))
                    .collect(joining("+", "", "\n")));
            headerDue = false;
        }
        for (List<String> cells : page) {
            printLine(cells);
        }
        page.clear();
        out.flush();
    }

    private void printLine(List<String> cells) throws IOException {
        for (int i = 0; i < widths.length; i++) {
            String cell = cells.get(i);
            String padding = " ".repeat(widths[i] - TerminalText.width(cell));
            out.write(i == 0 ? " " : " | ");
            out.write(numeric.get(i) ? padding + cell : i == widths.length - 1 ? cell : cell + padding);
        }
        out.write('\n');
    }
}

package dev.bedroll.cli.output;

import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** One line for each column, for rows too wide for a table. */
final class VerticalPrinter implements RowPrinter {
    private final List<String> labels;
    private final Writer out;
    private long rows;

    VerticalPrinter(StructType schema, Writer out) {
        List<String> names =
                Arrays.stream(schema.fieldNames()).map(TerminalText::escape).toList();
        int width = names.stream().mapToInt(TerminalText::width).max().orElse(0);
        this.labels = names.stream()
                .map(name -> name + " ".repeat(width - TerminalText.width(name)) + " | ")
                .toList();
        this.out = out;
    }

    @Override
    public void row(@Nullable String[] cells) throws IOException {
        out.write("-[ row " + ++rows + " ]-\n");
        for (int i = 0; i < cells.length; i++) {
            String cell = cells[i];
            out.write(labels.get(i) + TerminalText.cell(cell) + "\n");
        }
    }
}

package dev.bedroll.cli.output;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A table in GitHub's Markdown. Cells stay text: nothing in them makes a link, a tag or emphasis. */
record MarkdownPrinter(StructType schema, Writer out) implements RowPrinter {
    private static final Pattern MARKUP = Pattern.compile("[\\\\`*_\\[\\]<>|&~]");

    @Override
    public void begin() throws IOException {
        row(schema.fieldNames());
        out.write(Arrays.stream(schema.fields())
                .map(field -> field.dataType() instanceof NumericType ? "---:" : "---")
                .collect(joining("|", "|", "|\n")));
    }

    @Override
    public void row(@Nullable String[] cells) throws IOException {
        out.write(Arrays.stream(cells)
                .map(cell -> cell == null
                        ? "NULL"
                        : MARKUP.matcher(TerminalText.escape(cell)).replaceAll("\\\\$0"))
                .collect(joining(" | ", "| ", " |\n")));
    }
}

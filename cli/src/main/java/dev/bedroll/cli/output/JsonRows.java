package dev.bedroll.cli.output;

import dev.bedroll.spark.catalyst.Scala;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.Iterator;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.json.JacksonGenerator;
import org.apache.spark.sql.types.StructType;

/** Prints each row as a JSON object on a line of its own. */
final class JsonRows {
    /** Spark's own patterns stop at milliseconds. */
    private static final Map<String, String> OPTIONS = Map.of(
            "ignoreNullFields", "false",
            "timestampFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXXXX",
            "timestampNTZFormat", "yyyy-MM-dd'T'HH:mm:ss.SSSSSS");

    private JsonRows() {}

    static void print(StructType schema, Iterator<InternalRow> rows, String timeZone, boolean inArray, Writer out)
            throws IOException {
        StringWriter object = new StringWriter();
        JsonKeys keys = new JsonKeys(new RowText(schema, timeZone));
        UnaryOperator<Object> withTextKeys = keys.converter(schema);
        JacksonGenerator json =
                new JacksonGenerator(JsonKeys.type(schema), object, new JSONOptions(Scala.map(OPTIONS), timeZone, ""));
        out.write(inArray ? "[\n" : "");
        while (rows.hasNext()) {
            json.write((InternalRow) withTextKeys.apply(rows.next()));
            json.flush();
            out.append(object.getBuffer()).write(inArray && rows.hasNext() ? ",\n" : "\n");
            object.getBuffer().setLength(0);
        }
        out.write(inArray ? "]\n" : "");
    }
}

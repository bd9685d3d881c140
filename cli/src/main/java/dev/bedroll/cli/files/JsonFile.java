package dev.bedroll.cli.files;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import dev.bedroll.spark.bed.BadRowException;
import dev.bedroll.spark.bed.TextInput;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.jspecify.annotations.Nullable;

/** The objects of a JSON file: one after another, one a line, or in arrays, however they are laid out. */
final class JsonFile implements Closeable {
    private final Path file;
    private final JsonParser parser;

    JsonFile(Path file, Configuration conf, JSONOptions options) throws IOException {
        this.file = file;
        Reader text = new InputStreamReader(TextInput.open(file, conf).bytes(), StandardCharsets.UTF_8.newDecoder());
        this.parser = options.buildJsonFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(TextInput.MAX_LINE_BYTES)
                        .build())
                .createParser(text);
    }

    /** Applies {@code reader} to a parser that stands on the next object, or gives null at the end. */
    <T> @Nullable T next(Function<JsonParser, T> reader) {
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                token = parser.nextToken();
            }
            if (token != null && token != JsonToken.START_OBJECT) {
                throw new IllegalArgumentException(
                        "a row must be an object, not " + StringUtils.abbreviate(parser.getText(), 40));
            }
            return token == null ? null : reader.apply(parser);
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            Throwable root = ExceptionUtils.getRootCause(e);
            String cause = root instanceof JsonProcessingException json
                    ? StringUtils.substringBefore(json.getOriginalMessage(), " (start marker")
                    : root instanceof IOException io ? TextInput.problem(io) : String.valueOf(root.getMessage());
            throw new BadRowException(file, "line " + parser.currentLocation().getLineNr(), cause);
        }
    }

    /** For Spark's reader, which expects a parser of its own that has yet to reach the object. */
    static JsonParser lend(JsonParser parser) {
        return new JsonParserDelegate(parser) {
            private boolean started;

            @Override
            public JsonToken nextToken() throws IOException {
                JsonToken token = started ? super.nextToken() : currentToken();
                started = true;
                return token;
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}

package dev.bedroll.cli.sql;

import dev.bedroll.cli.files.DelimitedFormat;
import dev.bedroll.cli.files.JsonFormat;
import dev.bedroll.spark.bed.TextInput;
import java.util.Arrays;
import java.util.regex.Pattern;

/** The formats that a quoted path can have, and the sources that read them. */
enum FileFormat {
    PARQUET("parquet", "parquet"),
    ORC("orc", "orc"),
    JSON(JsonFormat.class.getName(), "json|jsonl|ndjson"),
    DELIMITED(DelimitedFormat.class.getName(), "csv|tsv"),
    BED("bed", "bed|bedgraph|narrowpeak|broadpeak");

    private final String source;
    private final Pattern fileNames;

    FileFormat(String source, String extensions) {
        this.source = source;
        this.fileNames = Pattern.compile("\\.(" + extensions + ")$", Pattern.CASE_INSENSITIVE);
    }

    /** By the extension. Parquet files often have none. */
    static FileFormat of(String fileName) {
        return Arrays.stream(values())
                .filter(format -> format.fileNames
                        .matcher(TextInput.uncompressed(fileName))
                        .find())
                .findFirst()
                .orElse(PARQUET);
    }

    String reference(String quotedPath) {
        return " `" + source + "`." + quotedPath;
    }
}

package dev.bedroll.cli.sql;

import java.util.Arrays;
import java.util.regex.Pattern;

/** The formats that a quoted path can have, and how Spark is to read them. A row that does not parse is an error. */
enum FileFormat {
    PARQUET("parquet", "", "parquet"),
    ORC("orc", "", "orc"),
    JSON_LINES("json", "mode = 'FAILFAST'", "json|jsonl|ndjson"),
    CSV("csv", delimited(","), "csv"),
    TSV("csv", delimited("\\t"), "tsv");

    private final String source;
    private final String options;
    private final Pattern fileNames;

    FileFormat(String source, String options, String extensions) {
        this.source = source;
        this.options = options;
        this.fileNames = Pattern.compile("\\.(" + extensions + ")(\\.(gz|bz2))?$", Pattern.CASE_INSENSITIVE);
    }

    /** By the extension. Parquet files often have none. */
    static FileFormat of(String fileName) {
        return Arrays.stream(values())
                .filter(format -> format.fileNames.matcher(fileName).find())
                .findFirst()
                .orElse(PARQUET);
    }

    String reference(String quotedPath) {
        return " " + source + "." + quotedPath + (options.isEmpty() ? "" : " WITH (" + options + ")");
    }

    /** Quoting as in RFC 4180, which is not Spark's default. */
    private static String delimited(String separator) {
        return "sep = '" + separator + "', header = true, inferSchema = true, escape = '\"', multiLine = true, "
                + "mode = 'FAILFAST'";
    }
}

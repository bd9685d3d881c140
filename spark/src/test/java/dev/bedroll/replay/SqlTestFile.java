package dev.bedroll.replay;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One file of Spark's own SQL tests.
 *
 * @param settings those of its folder, and those that it asks for
 */
record SqlTestFile(String name, Map<String, String> settings, List<Statement> statements) {
    private static final Pattern RECORDED =
            Pattern.compile("(?s)-- !query\n(.*?)\n-- !query schema\n.*?\n-- !query output\n([^\n]*)");
    private static final Pattern EXCEPTION = Pattern.compile("(\\w+\\.)+\\w*(Exception|Error)");

    /** {@code failsInSpark} is what Spark's own harness recorded. */
    record Statement(String sql, boolean failsInSpark) {
        boolean onlyReads() {
            return sql.matches("(?is)\\s*(select|with|values|from)\\b.*")
                    && !sql.matches("(?is).*\\b(insert|create)\\b.*");
        }
    }

    /** The files under {@code root} whose names match. Their recorded results give the statements, already split. */
    static List<SqlTestFile> matching(Path root, Pattern names) throws IOException {
        Path results = root.resolve("results");
        try (Stream<Path> files = Files.walk(results)) {
            return files.map(file -> results.relativize(file).toString())
                    .filter(name -> name.endsWith(".sql.out"))
                    .map(name -> name.replace(".sql.out", ""))
                    .filter(name -> names.matcher(name).find())
                    .sorted()
                    .map(name -> read(root, name))
                    .toList();
        }
    }

    boolean mentions(String word) {
        return statements.stream()
                .anyMatch(statement -> statement.sql.toLowerCase(Locale.ROOT).contains(word));
    }

    private static SqlTestFile read(Path root, String name) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("spark.sql.ansi.enabled", Boolean.toString(!name.startsWith("nonansi/")));
        if (name.contains("postgreSQL/")) {
            settings.put("spark.sql.legacy.interval.enabled", "true");
        }
        if (name.startsWith("timestampNTZ/")) {
            settings.put("spark.sql.timestampType", "TIMESTAMP_NTZ");
        }
        for (String line : text(root.resolve("inputs/" + name + ".sql")).split("\n")) {
            if (line.startsWith("--SET ")) {
                String[] setting = line.substring("--SET ".length()).split("=", 2);
                settings.put(setting[0].strip(), setting[1].strip());
            }
        }
        List<Statement> statements = RECORDED.matcher(text(root.resolve("results/" + name + ".sql.out")))
                .results()
                .map(recorded -> new Statement(
                        recorded.group(1), EXCEPTION.matcher(recorded.group(2)).matches()))
                .toList();
        return new SqlTestFile(name, settings, statements);
    }

    private static String text(Path file) {
        try {
            return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

package dev.bedroll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OutputFileTest {
    private static final String QUERY =
            "SELECT 'chr1' AS chrom, id AS start, id + 5 AS `end`, 'a b' AS name FROM range(0, 20000, 1, 3)";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"o.parquet", "o.csv", "o.TSV.gz", "o.json", "o.jsonl", "ö %.bed"})
    void writesOneFileThatReadsBack(String name) {
        Path file = folder.resolve(name);

        assertThat(Outcome.of("-c", QUERY, "-o", file.toString()).success()).isEmpty();

        assertThat(folder.toFile().list()).containsExactly(name);
        assertThat(Outcome.csv("SELECT chrom, start, `end`, name FROM '" + file + "'"))
                .isEqualTo(Outcome.csv(QUERY));
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 'c', 1, 1 DIV (30000 - id) + 1 FROM range(40000)", "SELECT 'c', 9, 5", "SELECT 1"})
    void aFailedRunLeavesTheOldFile(String sql) throws IOException {
        Path file = Files.writeString(folder.resolve("o.bed"), "old");

        Outcome.of("-c", sql, "-o", file.toString()).failure(1);

        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("o.bed");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FROM VALUES 'a', NULL, ' b ', '', 'x\\r\\ny', NULL t(x)",
                "FROM VALUES 'a;b', 'c;d' t(x)",
                "FROM VALUES 'a\\tb', 'c\\td' t(x)",
                "SELECT 'a;b' `# x;y`, 'c' z"
            })
    void csvReadsBackAsItWas(String sql) {
        Outcome.of("-c", sql, "-o", folder + "/o.csv").success();

        assertThat(Outcome.csv("FROM '" + folder + "/o.csv'")).isEqualTo(Outcome.csv(sql));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"SELECT '#1', 1, 2", "SELECT '', 1, 2", "SELECT 'c', 1, 2, array('a, b', 'c')", "-- nothing"})
    void refusesWhatTheFileCannotHold(String sql) {
        Outcome.of("-c", sql, "-o", folder + "/o.bed").failure(1);

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void replacesAFileAndDropsItsChecksums() throws IOException {
        Files.writeString(folder.resolve(".o.bed.crc"), "stale");

        Outcome.of("-c", "SELECT 'c', 1, 2, array('a', 'b'), array(3, 4)", "-o", folder + "/o.bed")
                .success();

        assertThat(folder.toFile().list()).containsExactly("o.bed");
        assertThat(folder.resolve("o.bed")).hasContent("c\t1\t2\ta,b\t3,4\n");
    }

    @Test
    void refusesAPlaceThatItCannotWriteBeforeItRuns() {
        assertThat(Outcome.of("-c", QUERY, "-o", folder + "/o.xlsx").failure(2)).contains("must end in");
        assertThat(Outcome.of("-c", QUERY, "-o", folder + "/no/o.csv").failure(2))
                .contains("cannot write in");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '\0', textBlock = """
            tsv      # t\\tn\\n<b>|\\\\x1b\\t[1]\\n
            jsonl    # {"t":"<b>|\\\\u001B","n":[1]}\\n
            json     # [\\n{"t":"<b>|\\\\u001B","n":[1]}\\n]\\n
            markdown # | t | n |\\n|---|---|\\n| \\\\<b\\\\>\\\\|\\\\\\\\x1b | \\\\[1\\\\] |\\n
            vertical # -[ row 1 ]-\\nt | <b>|\\\\x1b\\nn | [1]\\n
            """)
    void printsEachFormatWithoutRawControlCharacters(String format, String expected) {
        String sql = "SELECT '<b>|' || chr(27) AS t, array(1) AS n";

        assertThat(Outcome.of(null, new StringWriter(), true, "--format", format, "-c", sql)
                        .success())
                .isEqualTo(expected.translateEscapes());
    }
}

package dev.bedroll.cli;

import static dev.bedroll.cli.Outcome.csv;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** How values and results print. */
class FormatsTest {
    private static String table(String sql) {
        return Outcome.of("--format", "table", "-c", sql).success();
    }

    @Test
    void csvQuotesWhatItMustAndTellsNullFromEmpty() {
        assertThat(csv("SELECT 'a,b' AS `x,y`, 'say \"hi\"' AS q, 'one\\ntwo' AS l, '' AS e, NULL AS n, 'NULL' AS w"))
                .isEqualTo("\"x,y\",q,l,e,n,w\n\"a,b\",\"say \"\"hi\"\"\",\"one\ntwo\",\"\",,NULL\n");
    }

    @Test
    void scalarsReadAsSparkShowsThem() {
        assertThat(csv("""
                SET TIME ZONE 'Asia/Tokyo';
                SELECT true, 1.50, 0.00000001, 2.5D, DATE'2024-02-29', timestamp_seconds(0),
                    TIMESTAMP_NTZ'2024-01-01 10:00', X'CAFE', INTERVAL 3 DAYS, parse_json('[1]')"""))
                .endsWith("\ntrue,1.50,0.00000001,2.5,2024-02-29,1970-01-01 09:00:00,2024-01-01 10:00:00,"
                        + "[CA FE],INTERVAL '3' DAY,[1]\n");
    }

    @Test
    void jsonKeepsMicrosecondsAndHasUniqueReadableKeys() {
        String sql = """
                SET TIME ZONE 'UTC';
                SELECT TIMESTAMP'2024-01-01 10:00:00.123456' a, TIMESTAMP_NTZ'2024-01-01 10:00:00.000001' a,
                    array(map(DATE'2024-01-01', map(array(1), 2)), NULL) m""";

        assertThat(Outcome.of("--format", "jsonl", "-c", sql).success()).isEqualTo("""
                {"a":"2024-01-01T10:00:00.123456Z","a_2":"2024-01-01T10:00:00.000001",\
                "m":[{"2024-01-01":{"[1]":2}},null]}
                """);
    }

    @Test
    void nestedValuesShowFieldNamesAndQuoteStrings() {
        String sql = """
                SELECT array(named_struct('n', 1, 'tags', array("it's", NULL), 'm', map('k', array())), NULL) AS v""";

        assertThat(table(sql)).contains(" [{n: 1, tags: ['it''s', NULL], m: {'k': []}}, NULL]\n");
    }

    @Test
    void aTableAlignsByWidthOnScreenAndSpellsOutControlCharacters() {
        String rows = "('日本', 1, 'a\\nb'), ('e\u0301', 1000, '\\u001b[2J'), (NULL, NULL, NULL)";

        assertThat(table("FROM VALUES " + rows + " t(name, n, note)")).isEqualTo("""
                         name |    n | note
                        ------+------+---------
                         日本 |    1 | a\\nb
                         e\u0301    | 1000 | \\x1b[2J
                         NULL | NULL | NULL
                        (3 rows)
                        """);
    }

    @Test
    void anEmptyTableHasAHeader() {
        assertThat(table("FROM range(0)")).isEqualTo(" id\n----\n(0 rows)\n");
    }

    @Test
    void theHeaderIsRepeatedOnlyWhenColumnsWiden() {
        String out = table("FROM range(3500)");

        assertThat(out.lines().filter(line -> line.endsWith("id"))).containsExactly("  id", "   id");
        assertThat(out).contains(" 999\n   id\n------\n 1000\n").endsWith(" 3499\n(3500 rows)\n");
    }
}

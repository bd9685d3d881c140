package dev.bedroll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CompareTest {
    private static final String HOSTILE = "</pre><script>document.title='ran'</script><img src=x>";

    @TempDir
    static Path folder;

    private static String query;

    @BeforeAll
    static void write() {
        Path file = folder.resolve("t.parquet");
        Outcome.of(
                        "-o",
                        file.toString(),
                        "-c",
                        "SELECT id, array(named_struct('x', id / 3, '<i>', 'y')) AS a FROM range(50)")
                .success();
        query = "SELECT sum(e.x), \"" + HOSTILE + "\" FROM '" + file + "' t CROSS JOIN UNNEST(a) AS u(e)"
                + " JOIN range(30) r ON r.id BETWEEN t.id AND t.id + 3 GROUP BY t.id % 2";
    }

    @Test
    void showsCostsDecisionsAndAPageThatABrowserShowsAsText() throws IOException {
        Path page = folder.resolve("report.html");

        String out = Outcome.of("compare", "--html", page.toString(), "-c", "SET a=b; " + query)
                .success();

        assertThat(out)
                .containsPattern("(?s)time +\\d.*bytes read +\\d.*bytes shuffled +\\d.*tasks +\\d.*streams +\\d")
                .contains("The rows agree: 2 on each side.", "prune taken", "interval taken");
        assertThat(Files.readString(page))
                .contains("class='leaf skipped'>a.element.&lt;i&gt;<", "Interval kernels", "Task times")
                .doesNotContain("<script", "<img", "http:", "https:");
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/chromium")), "Debian's chromium is not installed");
        Process browser = new ProcessBuilder(
                        "chromium",
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--no-first-run",
                        "--user-data-dir=" + folder.resolve("profile"),
                        "--dump-dom",
                        page.toUri().toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(new String(browser.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .contains("<title>Bedroll report</title>", "&lt;script&gt;", ">BedrollIntervalJoin</text>")
                .doesNotContain("<script", "<img");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'${spark.bedroll.enabled}'",
                "IF(${spark.bedroll.enabled}, 1e-9, 1.001e-9)",
                "explode(IF(${spark.bedroll.enabled}, array(5D, -5D), array(7D, -7D)))",
                "explode(IF(${spark.bedroll.enabled}, array(2D, 8D), array(4D, 4D)))"
            })
    void failsIfTheRowsDiffer(String value) {
        Outcome outcome = Outcome.of("compare", "-c", "SET spark.bedroll.enabled=true; SELECT 1e12, " + value);

        assertThat(outcome.status()).isOne();
        assertThat(outcome.out()).contains("The rows DIFFER");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id FROM range(100000) ORDER BY IF(${spark.bedroll.enabled}, id, -id)",
                "1.5D FROM range(0, 2000000, 1, IF(${spark.bedroll.enabled}, 1, 7))",
                "IF(${spark.bedroll.enabled}, 0.1D + 0.2D, 0.3D)"
            })
    void neitherOrderNorLastDigitsCount(String rest) {
        assertThat(Outcome.of("compare", "-c", "SET spark.bedroll.enabled=true; SELECT " + rest)
                        .success())
                .contains("The rows agree");
    }

    @Test
    void stopsStockSparkAtTheTimeout() {
        assertThat(Outcome.of(
                                "compare",
                                "--timeout",
                                "1",
                                "-c",
                                "SELECT count(*) FROM range(0, 100000, 1, 200) a JOIN range(100000) b"
                                        + " ON a.id BETWEEN b.id AND b.id + 1")
                        .success())
                .contains("Stock Spark timed out");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT OVERWRITE DIRECTORY '%s' USING csv SELECT 1",
                "WITH c AS (SELECT 1) INSERT OVERWRITE DIRECTORY '%s' USING csv TABLE c",
                "CREATE TABLE t USING csv LOCATION '%s' AS SELECT 1; SELECT 1",
                "EXECUTE IMMEDIATE \"INSERT OVERWRITE DIRECTORY '%s' USING csv SELECT 1\""
            })
    void refusesToWrite(String sql) {
        Path target = folder.resolve("written");

        assertThat(Outcome.of("compare", "-c", sql.formatted(target)).failure(1))
                .contains("nothing that may write");
        assertThat(target).doesNotExist();
    }

    @Test
    void explainRunsNothing() {
        Path page = folder.resolve("plan.html");

        assertThat(Outcome.of(
                                "explain",
                                "--html",
                                page.toString(),
                                "-c",
                                query + " HAVING raise_error('ran' || max(r.id)) IS NULL")
                        .success())
                .contains("BedrollIntervalJoin", "interval taken");
        assertThat(page).content().contains("<svg").doesNotContain("Task times");
    }

    @Test
    void warnsOfATaskThatHoldsTheOthersUp() {
        assertThat(Outcome.of(
                                "compare",
                                "--conf",
                                "spark.bedroll.shuffle.targetPartitions=2",
                                "-c",
                                "SELECT reflect('java.lang.Thread', 'sleep', id * 800) FROM range(0, 2, 1, 2)")
                        .success())
                .contains("Warning: one task holds stage 1 up");
    }
}

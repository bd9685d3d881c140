package dev.bedroll.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real workload at a tiny scale. Nothing here depends on how long a query takes. */
class BenchCommandTest {
    @TempDir
    static Path data;

    private final StringWriter output = new StringWriter();

    private int bench(String... args) {
        PrintWriter writer = new PrintWriter(output, true);
        return BenchCommand.commandLine()
                .setOut(writer)
                .setErr(writer)
                .execute(Stream.concat(Stream.of("--scale=0.003", "--data=" + data), Stream.of(args))
                        .toArray(String[]::new));
    }

    @Test
    void everyVariantOfEachFeaturesCasesAgrees() {
        int status = bench(
                "--runs=0",
                "prune",
                "unnest",
                "pullup",
                "pullup-threshold",
                "shuffle",
                "shuffle-ratio",
                "interval",
                "settings");

        assertThat(output.toString())
                .containsPattern("Cases that agree: (\\d+) of \\1")
                .doesNotContain("null");
        assertThat(status).isZero();
    }

    @Test
    void measuresAndExplainsTheChosenVariants() {
        assertThat(bench("--runs=1", "--only=bedroll,hand,floor", "--explain", "two-fields"))
                .isZero();

        assertThat(output.toString())
                .contains(
                        "from bedroll, hand\n",
                        "time over the floor",
                        "plan of bedroll",
                        "FileScan parquet",
                        "Cases that agree: 1 of 1")
                .containsPattern("want read <= 1.15 hand +\\d")
                .containsPattern("want time <= 0.5 duck +not measured");
    }

    @Test
    void anUnknownNameListsTheKnownOnes() {
        assertThat(bench("two-feilds")).isEqualTo(2);

        assertThat(output.toString()).contains("no suite or case is called 'two-feilds'", "prune: two-fields");
    }
}

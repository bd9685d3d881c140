package dev.bedroll.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real workload at a tiny scale. Nothing here depends on how long a query takes. */
class BenchCommandTest {
    @TempDir
    static Path data;

    private static BenchRun bench(String arguments) {
        return BenchRun.of(data, "--scale=0.003 " + arguments);
    }

    /** One case of each feature, or all in a thorough run. TPC-H and the sweeps are among the slow tests. */
    @Test
    void everyVariantOfEachFeaturesCasesAgrees() {
        BenchRun run = bench("--runs=0 " + (Boolean.getBoolean("thorough") ? "workload" : "tenfold"));

        assertThat(run.output())
                .containsPattern("Cases that agree: (\\d+) of \\1")
                .doesNotContain("null");
        assertThat(run.status()).isZero();
    }

    @Test
    void measuresAndExplainsTheChosenVariants() {
        BenchRun run = bench("--runs=1 --only=bedroll,hand,floor --explain two-fields");

        assertThat(run.status()).isZero();
        assertThat(run.output())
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
    @EnabledIfSystemProperty(named = "thorough", matches = "true")
    void aFirstRunIsComparedWithStockSparksOwn() {
        BenchRun run = bench("--first-run --runs=1 --only=bedroll --explain flat");

        assertThat(run.output())
                .contains("from bedroll\n", "scan taken", "Cases that agree: 1 of 1")
                .containsPattern("want time <= 1.1 stock +not measured");
    }

    @Test
    void anUnknownNameListsTheKnownOnes() {
        BenchRun run = bench("two-feilds");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.output()).contains("no suite or case is called 'two-feilds'", "prune: two-fields");
    }
}

package dev.bedroll.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.bench.engine.Answer;
import dev.bedroll.bench.engine.Runner;
import dev.bedroll.bench.workload.Case;
import dev.bedroll.bench.workload.MeanTarget;
import dev.bedroll.bench.workload.Measure;
import dev.bedroll.bench.workload.Target;
import dev.bedroll.bench.workload.Variant;
import dev.bedroll.cli.measure.Cost;
import dev.bedroll.cli.measure.Measured;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** With engines that only claim to have taken time. */
class ScheduleAndReportTest {
    private final StringBuilder order = new StringBuilder();
    private final StringWriter output = new StringWriter();
    private final Report report = new Report(new PrintWriter(output));

    /** Each run takes the next of {@code millis}, and the last for ever after. */
    private Contender contender(Variant variant, Supplier<Integer> answer, long... millis) {
        return new Contender(variant, new Runner() {
            private int runs;

            @Override
            public Measured<Answer> run() {
                order.append(variant.toString().charAt(0));
                Duration time = Duration.ofMillis(millis[Math.min(runs++, millis.length - 1)]);
                return new Measured<>(
                        new Answer(List.<Object[]>of(new Object[] {answer.get()})), new Cost(time, time, 0, 0, 0.6));
            }

            @Override
            public String explain() {
                return "";
            }
        });
    }

    private static Target target(Measure measure, String bound, @Nullable Variant peer) {
        return new Target(measure, new BigDecimal(bound), Optional.ofNullable(peer));
    }

    private boolean run(List<Target> targets, Contender... contenders) {
        Schedule.fixed(2).run(List.of(contenders));
        report.finished(new Case("suite", "name", Map.of(), List.of(), targets), List.of(contenders));
        return report.end();
    }

    @Test
    void allWarmUpFirstAndASlowVariantsFewRunsAreSpreadOut() {
        new Schedule(Duration.ofMillis(300), Duration.ofMillis(600), 2, 30)
                .run(List.of(contender(Variant.BEDROLL, () -> 1, 100), contender(Variant.STOCK, () -> 1, 900)));

        assertThat(order).hasToString("bbbs" + "bs" + "bbbbsb");
    }

    @Test
    void targetsCompareTheBestMeasuredRunsOfTheFastestQueries() {
        boolean passed = run(
                List.of(target(Measure.TIME, "0.5", Variant.DUCK), target(Measure.SHARE, "0.55", null)),
                contender(Variant.BEDROLL, () -> 1, 1, 100, 300),
                contender(Variant.DUCK, () -> 1, 800),
                contender(Variant.DUCK, () -> 1, 200));

        assertThat(passed).isTrue();
        assertThat(output.toString())
                .containsPattern("want time <= 0.5 duck +0.500  met")
                .containsPattern("want share <= 0.55 +0.600  MISSED")
                .contains("Targets met: 1 of 2");
    }

    @Test
    void theFloorGivesARatioAndNoAnswer() {
        assertThat(run(List.of(), contender(Variant.BEDROLL, () -> 1, 300), contender(Variant.FLOOR, () -> 2, 200)))
                .isTrue();
        assertThat(output.toString()).contains("from bedroll\n", "time over the floor 1.50");
    }

    @Test
    void aMeanIsGeometricAndNeedsEveryCase() {
        MeanTarget mean =
                new MeanTarget("suite", target(Measure.TIME, "0.333", Variant.STOCK), List.of(named("a"), named("b")));
        finish("a", contender(Variant.BEDROLL, () -> 1, 100), contender(Variant.STOCK, () -> 1, 800));
        report.mean(mean);
        assertThat(output.toString()).doesNotContain("mean");

        finish("b", contender(Variant.BEDROLL, () -> 1, 100), contender(Variant.STOCK, () -> 1, 200));
        report.mean(mean);
        assertThat(output.toString())
                .containsPattern("suite / geometric mean of 2 cases\n +want time <= 0.333 stock +0.250  met");
    }

    @Test
    void theChartPutsEachTimeOnALogarithmicAxis() {
        finish(
                "a<b",
                contender(Variant.BEDROLL, () -> 1, 100),
                contender(Variant.STOCK, () -> 1, 10_000),
                contender(Variant.DUCK, () -> 1, 1000));

        assertThat(Chart.of(report.measured()))
                .contains(">a&lt;b<", ">0.1 s<", ">10 s<", "(200 62)'><circle", "(490 62)'><path", "(780 62)'><rect");
    }

    @Test
    void thePageHasAColumnForEachVariantAndNamesTheMisses() {
        run(
                List.of(target(Measure.TIME, "0.5", Variant.DUCK), target(Measure.TIME, "1", Variant.STOCK)),
                contender(Variant.BEDROLL, () -> 1, 1234),
                contender(Variant.STOCK, () -> 1, 20_000),
                contender(Variant.DUCK, () -> 1, 1000));

        assertThat(report.page().text("bench/run", "Two cores")).endsWith("""
                | Case | Bedroll | Stock | DuckDB | Targets missed |
                | --- | --: | --: | --: | --- |
                | `name` | 1.23 | 20 | 1 | time 1.23 of DuckDB (target 0.5) |
                """);
    }

    private static Case named(String name) {
        return new Case("suite", name, Map.of(), List.of(), List.of());
    }

    private void finish(String name, Contender... contenders) {
        Schedule.fixed(1).run(List.of(contenders));
        report.finished(named(name), List.of(contenders));
    }

    @Test
    void oneWrongRunFailsTheCase() {
        AtomicInteger runs = new AtomicInteger();
        boolean passed = run(
                List.of(target(Measure.TIME, "1", Variant.STOCK)),
                contender(Variant.BEDROLL, () -> runs.incrementAndGet() == 2 ? 8 : 7, 1),
                contender(Variant.STOCK, () -> 7, 2));

        assertThat(passed).isFalse();
        assertThat(output.toString())
                .contains("bedroll: [7], then [8]", "stock: [7]", "FAILED name")
                .doesNotContain("want");
    }
}

package dev.bedroll.bench.engine;

import static dev.bedroll.spark.catalyst.Scala.list;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.bedroll.cli.measure.Collected;
import dev.bedroll.cli.measure.Measured;
import dev.bedroll.cli.measure.Meter;
import dev.bedroll.spark.decision.Decisions;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.jspecify.annotations.Nullable;

/** Runs a query in a Spark session. */
final class SparkRunner implements Runner {
    private final SparkSession session;
    private final String sql;
    private @Nullable SparkPlan lastPlan;

    SparkRunner(SparkSession session, String sql) {
        this.session = session;
        this.sql = sql;
    }

    @Override
    public Measured<Answer> run() {
        Measured<Collected> run = Meter.measure(session, () -> Collected.of(session, sql));
        lastPlan = run.result().plan();
        List<Object[]> rows = run.result().rows().stream()
                .map(row -> list(row.toSeq()).toArray())
                .toList();
        return new Measured<>(new Answer(rows), run.cost());
    }

    @Override
    public String explain() {
        SparkPlan plan = requireNonNull(lastPlan, "the query has not run");
        SparkPlan finalPlan = plan instanceof AdaptiveSparkPlanExec adaptive ? adaptive.executedPlan() : plan;
        return finalPlan.treeString()
                + Decisions.of(plan).stream().map(decision -> decision + "\n").collect(joining());
    }
}

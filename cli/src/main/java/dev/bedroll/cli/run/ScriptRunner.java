package dev.bedroll.cli.run;

import static dev.bedroll.spark.catalyst.Scala.optional;
import static java.util.stream.Collectors.joining;

import dev.bedroll.cli.output.Format;
import dev.bedroll.cli.output.Sink;
import dev.bedroll.cli.sql.QuotedPaths;
import dev.bedroll.cli.sql.Rewrite;
import dev.bedroll.cli.sql.Script;
import dev.bedroll.cli.sql.Statement;
import dev.bedroll.cli.sql.StatementException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.command.ExplainCommand;
import org.apache.spark.sql.execution.command.SetCommand;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.jdk.javaapi.CollectionConverters;
import scala.runtime.BoxedUnit;

/** Runs a script's statements in turn and prints their results. The first one that fails ends it.
 *
 * @param file where the last statement's result goes instead
 */
public record ScriptRunner(
        SparkSession session,
        Format format,
        Writer out,
        @Nullable Sink file) {
    /** A result that cannot be longer is collected, which lets a LIMIT stop after its first few partitions. */
    private static final long FEW_ROWS = 10_000;

    /** How Spark's EXPLAIN begins its result when the query is wrong. */
    private static final String EXPLAIN_FAILED = "Error occurred during query planning";

    /** Throws {@link StatementException} when a statement fails. */
    public void run(Script script) throws IOException {
        List<Statement> statements = script.statements(session.sessionState().sqlParser());
        if (file != null && statements.isEmpty()) {
            throw new IllegalArgumentException("there is no statement, so no result to write");
        }
        for (Statement statement : statements) {
            Rewrite sql = QuotedPaths.rewrite(statement, session);
            try {
                Dataset<Row> result = session.sql(sql.text());
                if (file != null && statement.equals(statements.get(statements.size() - 1))) {
                    save(result, file);
                } else {
                    print(result);
                }
            } catch (Exception e) { // Spark throws checked exceptions without declaring them.
                throw new StatementException(sql, e);
            }
            out.flush();
        }
    }

    private void print(Dataset<Row> result) throws IOException {
        QueryExecution query = result.queryExecution();
        if (query.logical() instanceof ExplainCommand explain) {
            printPlan(explain, result);
        } else if (!result.schema().isEmpty() && !isAssignment(query.logical())) {
            deliver(result, Sink.printing(format, out));
        }
    }

    private void save(Dataset<Row> result, Sink sink) {
        if (result.schema().isEmpty()) {
            throw new IllegalArgumentException("the last statement has no result to write");
        }
        deliver(result, sink);
    }

    private void deliver(Dataset<Row> result, Sink sink) {
        SQLExecution.withNewExecutionId(result.queryExecution(), Option.apply("print"), () -> {
            try {
                deliver(result.schema(), result.queryExecution(), sink);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return BoxedUnit.UNIT;
        });
    }

    private void printPlan(ExplainCommand explain, Dataset<Row> result) throws IOException {
        String plan =
                result.collectAsList().stream().map(row -> row.getString(0)).collect(joining("\n"));
        if (plan.startsWith(EXPLAIN_FAILED)) {
            // Plan it again, to fail as the query itself would.
            session.sessionState()
                    .executePlan(explain.logicalPlan(), CommandExecutionMode.SKIP())
                    .executedPlan();
            throw new IllegalStateException(plan);
        }
        out.write(plan.stripTrailing() + "\n");
    }

    /** {@code SET key=value} echoes itself, which would spoil the CSV of the query that follows. */
    private static boolean isAssignment(LogicalPlan plan) {
        return plan instanceof SetCommand set
                && set.kv().isDefined()
                && set.kv().get()._2().isDefined();
    }

    private void deliver(StructType schema, QueryExecution query, Sink sink) throws IOException {
        boolean few = optional(query.optimizedPlan().maxRows())
                .filter(max -> (Long) max <= FEW_ROWS)
                .isPresent();
        if (few || query.executedPlan() instanceof CommandResultExec) {
            sink.accept(
                    session,
                    schema,
                    Arrays.asList(query.executedPlan().executeCollect()).iterator());
        } else if (session.sparkContext().isLocal()) {
            try (RowStream rows = new RowStream(query.toRdd())) {
                sink.accept(session, schema, rows);
            }
        } else {
            sink.accept(
                    session,
                    schema,
                    CollectionConverters.asJava(query.executedPlan().executeToIterator()));
        }
    }
}

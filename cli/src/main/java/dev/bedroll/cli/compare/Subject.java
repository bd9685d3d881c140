package dev.bedroll.cli.compare;

import dev.bedroll.cli.sql.QuotedPaths;
import dev.bedroll.cli.sql.Rewrite;
import dev.bedroll.cli.sql.Script;
import dev.bedroll.cli.sql.Statement;
import dev.bedroll.cli.sql.StatementException;
import dev.bedroll.spark.config.Settings;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.PersistedView$;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.SetCatalogAndNamespace;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.command.CreateViewCommand;
import org.apache.spark.sql.execution.command.SetCommand;
import org.apache.spark.sql.execution.datasources.CreateTempViewUsing;

/** The query that a script ends in, ready to be planned with Bedroll off or on. */
public record Subject(SparkSession session, String written, Rewrite sql) {
    /** Runs the statements before the last, which may only prepare the session. Nothing that writes is run. */
    public static Subject of(Script script, SparkSession session) {
        ParserInterface parser = session.sessionState().sqlParser();
        List<Statement> statements = script.statements(parser);
        if (statements.isEmpty()) {
            throw new IllegalArgumentException("there is no query");
        }
        for (int i = 0; ; i++) {
            Rewrite sql = QuotedPaths.rewrite(statements.get(i), session);
            boolean isLast = i == statements.size() - 1;
            try {
                LogicalPlan plan = parser.parsePlan(sql.text());
                if (isLast ? !isQuery(sql, parser) : !onlyPrepares(plan)) {
                    throw new IllegalArgumentException("only a query is taken, after any SET, USE and CREATE TEMP VIEW;"
                            + " nothing that may write");
                }
                session.sql(sql.text());
            } catch (Exception e) { // Spark throws checked exceptions without declaring them.
                throw new StatementException(sql, e);
            }
            if (isLast) {
                return new Subject(session, statements.get(i).text(), sql);
            }
        }
    }

    /** The grammar of a view's body, which has no statement with an effect. */
    private static boolean isQuery(Rewrite sql, ParserInterface parser) {
        try {
            parser.parseQuery(sql.text());
            return true;
        } catch (ParseException somethingElse) {
            return false;
        }
    }

    private static boolean onlyPrepares(LogicalPlan plan) {
        return plan instanceof SetCommand
                || plan instanceof SetCatalogAndNamespace
                || plan instanceof CreateTempViewUsing
                || (plan instanceof CreateViewCommand view && !view.viewType().equals(PersistedView$.MODULE$));
    }

    /** Plans afresh, so that nothing is reused from an earlier run. */
    QueryExecution plan(boolean bedroll) {
        session.conf().set(Settings.ENABLED.key(), bedroll);
        return session.sql(sql.text()).queryExecution();
    }
}

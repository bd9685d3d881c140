package dev.bedroll.spark.syntax;

import dev.bedroll.spark.catalyst.Errors;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.analysis.GeneralParameterizedQuery;
import org.apache.spark.sql.catalyst.analysis.NameParameterizedQuery;
import org.apache.spark.sql.catalyst.analysis.PosParameterizedQuery;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.parser.HybridParameterContext;
import org.apache.spark.sql.catalyst.parser.NamedParameterContext;
import org.apache.spark.sql.catalyst.parser.ParameterContext;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.parser.PositionalParameterContext;
import org.apache.spark.sql.catalyst.parser.SqlStatementSplitResult;
import org.apache.spark.sql.catalyst.parser.TemporalIdentifier;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Seq;

/**
 * Gives {@link IntervalParser} the SQL that the session's own parser rejects. So SQL that Spark or another extension
 * accepts keeps its meaning.
 */
public final class IntervalSyntax implements ParserInterface {
    private final ParserInterface delegate;

    public IntervalSyntax(ParserInterface delegate) {
        this.delegate = delegate;
    }

    @Override
    public LogicalPlan parsePlan(String sql) throws ParseException {
        try {
            return delegate.parsePlan(sql);
        } catch (ParseException rejected) {
            return IntervalParser.retry(sql, rejected, IntervalParser::parsePlan);
        }
    }

    /** Spark writes parameters into the text with a parser of its own, so here they are bound in the plan instead. */
    @Override
    public LogicalPlan parsePlanWithParameters(String sql, ParameterContext parameters) throws ParseException {
        try {
            return delegate.parsePlanWithParameters(sql, parameters);
        } catch (ParseException rejected) {
            LogicalPlan plan = IntervalParser.retry(sql, rejected, IntervalParser::parsePlan);
            // With the legacy setting the session does this itself.
            return SQLConf.get().legacyParameterSubstitutionConstantsOnly() ? plan : bind(plan, parameters);
        }
    }

    private static LogicalPlan bind(LogicalPlan plan, ParameterContext parameters) {
        if (parameters instanceof NamedParameterContext named && named.params().nonEmpty()) {
            return new NameParameterizedQuery(
                    plan, named.params().keys().toSeq(), named.params().values().toSeq());
        }
        if (parameters instanceof PositionalParameterContext positional
                && positional.params().nonEmpty()) {
            return new PosParameterizedQuery(plan, positional.params());
        }
        return parameters instanceof HybridParameterContext either
                        && either.args().nonEmpty()
                ? new GeneralParameterizedQuery(plan, either.args(), either.paramNames())
                : plan;
    }

    @Override
    public LogicalPlan parseQuery(String sql) throws ParseException {
        try {
            return delegate.parseQuery(sql);
        } catch (ParseException rejected) {
            return IntervalParser.retry(sql, rejected, IntervalParser::parseQuery);
        }
    }

    @Override
    public Expression parseExpression(String sql) throws ParseException {
        try {
            return delegate.parseExpression(sql);
        } catch (ParseException rejected) {
            return IntervalParser.retry(sql, rejected, IntervalParser::parseExpression);
        }
    }

    @Override
    public TableIdentifier parseTableIdentifier(String sql) throws ParseException {
        return delegate.parseTableIdentifier(sql);
    }

    @Override
    public FunctionIdentifier parseFunctionIdentifier(String sql) throws ParseException {
        return delegate.parseFunctionIdentifier(sql);
    }

    @Override
    public Seq<String> parseMultipartIdentifier(String sql) {
        try {
            return delegate.parseMultipartIdentifier(sql);
        } catch (Exception rejected) {
            throw Errors.rethrow(rejected);
        }
    }

    @Override
    public TemporalIdentifier parseTemporalTableIdentifier(String sql) throws ParseException {
        return delegate.parseTemporalTableIdentifier(sql);
    }

    @Override
    public StructType parseRoutineParam(String sql) throws ParseException {
        return delegate.parseRoutineParam(sql);
    }

    @Override
    public StructType parseTableSchema(String sql) throws ParseException {
        return delegate.parseTableSchema(sql);
    }

    @Override
    public DataType parseDataType(String sql) throws ParseException {
        return delegate.parseDataType(sql);
    }

    @Override
    public SqlStatementSplitResult splitStatements(String sql) {
        return delegate.splitStatements(sql);
    }
}

package dev.bedroll.cli.sql;

import java.util.List;
import java.util.OptionalInt;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.QueryContext;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.trees.SQLQueryContext;
import org.apache.spark.sql.internal.VariableSubstitution;
import scala.Option;

/** A statement's failure, and where in the script it lies. */
public final class StatementException extends RuntimeException {
    private final transient Rewrite sql;
    private final transient OptionalInt offset;

    /** For a failure of Spark's, whose positions refer to {@code sql}. */
    public StatementException(Rewrite sql, Throwable cause) {
        super(cause);
        this.sql = sql;
        this.offset = ExceptionUtils.stream(cause)
                .flatMapToInt(link -> offset(link, sql).stream())
                .findFirst();
    }

    StatementException(Statement statement, Span place, Throwable cause) {
        super(cause);
        this.sql = new Rewrite(statement, List.of());
        this.offset = OptionalInt.of(statement.start() + place.start());
    }

    public Rewrite sql() {
        return sql;
    }

    /** None if the place is unknown, or in another text: a view's, or one that Spark has put variables into. */
    public OptionalInt scriptOffset() {
        return offset;
    }

    private static OptionalInt offset(Throwable failure, Rewrite sql) {
        if (failure instanceof ParseException parse) {
            return offset(parse.command(), parse.line(), parse.startPosition(), sql);
        }
        if (failure instanceof SparkThrowable spark) {
            // This error names neither a path nor a place.
            if ("FAILED_TO_CREATE_PLAN_FOR_DIRECT_QUERY".equals(spark.getCondition())) {
                return sql.onlyEdit();
            }
            for (QueryContext context : spark.getQueryContext()) {
                if (context instanceof SQLQueryContext place) {
                    return offset(place.sqlText(), place.line(), place.startPosition(), sql);
                }
            }
        }
        return OptionalInt.empty();
    }

    private static OptionalInt offset(Option<String> text, Option<Object> line, Option<Object> column, Rewrite sql) {
        boolean unshifted = new VariableSubstitution().substitute(sql.text()).equals(sql.text());
        return unshifted && text.contains(sql.text()) && line.isDefined() && column.isDefined()
                ? sql.scriptOffset((Integer) line.get(), (Integer) column.get())
                : OptionalInt.empty();
    }
}

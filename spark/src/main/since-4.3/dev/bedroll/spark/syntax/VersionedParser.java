package dev.bedroll.spark.syntax;

import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.SqlStatementSplitResult;
import org.apache.spark.sql.catalyst.parser.TemporalIdentifier;

/** Forwards the methods that parsers gained in Spark 4.3. */
abstract class VersionedParser extends ParameterParser {
    @Override
    public TemporalIdentifier parseTemporalTableIdentifier(String sql) throws ParseException {
        return delegate().parseTemporalTableIdentifier(sql);
    }

    @Override
    public SqlStatementSplitResult splitStatements(String sql) {
        return delegate().splitStatements(sql);
    }
}

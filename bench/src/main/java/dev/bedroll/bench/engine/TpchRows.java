package dev.bedroll.bench.engine;

import static java.util.stream.Collectors.joining;

import dev.bedroll.bench.workload.Tables;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBAppender;

/** Gives DuckDB the rows of the TPC-H generator, as the tables {@code tpch_lineitem}, {@code tpch_orders} and so on. */
final class TpchRows {
    private TpchRows() {}

    /** Creates those that {@code sql} names. */
    static void createFor(String sql, double scaleFactor, DuckDb duck) {
        for (TpchTable<?> table : TpchTable.getTables()) {
            String name = "tpch_" + table.getTableName();
            if (Tables.words(sql).contains(name)) {
                create(name, table, scaleFactor, duck);
            }
        }
    }

    private static <E extends TpchEntity> void create(
            String name, TpchTable<E> table, double scaleFactor, DuckDb duck) {
        List<TpchColumn<E>> columns = table.getColumns();
        duck.execute("CREATE TABLE %s (%s)"
                .formatted(
                        name,
                        columns.stream()
                                .map(column -> column.getColumnName() + " " + typeOf(column))
                                .collect(joining(", "))));
        try (DuckDBAppender appender = duck.appenderTo(name)) {
            for (E row : table.createGenerator(scaleFactor, 1, 1)) {
                appender.beginRow();
                for (TpchColumn<E> column : columns) {
                    append(column, row, appender);
                }
                appender.endRow();
            }
        } catch (SQLException e) {
            throw DuckDb.failure(e);
        }
    }

    private static String typeOf(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "BIGINT";
            case INTEGER, DATE, DOUBLE, VARCHAR -> column.getType().getBase().name();
        };
    }

    private static <E extends TpchEntity> void append(TpchColumn<E> column, E row, DuckDBAppender appender)
            throws SQLException {
        switch (column.getType().getBase()) {
            case IDENTIFIER -> appender.append(column.getIdentifier(row));
            case INTEGER -> appender.append(column.getInteger(row));
            case DATE -> appender.appendEpochDays(column.getDate(row));
            case DOUBLE -> appender.append(column.getDouble(row));
            case VARCHAR -> appender.append(column.getString(row));
        }
    }
}

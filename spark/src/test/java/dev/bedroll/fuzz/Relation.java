package dev.bedroll.fuzz;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;

/**
 * A query whose rows are the same however it is run.
 *
 * @param sql where Bedroll has a syntax of its own, both spellings: see {@link Script#either}
 * @param setUp the statements that must run first
 * @param rows a guess, which keeps joins small
 */
record Relation(String sql, List<Value> columns, List<String> setUp, double rows) {
    /** Another query over this one. */
    Relation then(String query, List<Value> output, double growth) {
        return new Relation(query, output, setUp, rows * growth);
    }

    String from() {
        return " FROM (" + sql + ")";
    }

    String names() {
        return columns.stream().map(Value::sql).collect(joining(", "));
    }

    List<Value> and(List<Value> more) {
        return Stream.concat(columns.stream(), more.stream()).toList();
    }
}

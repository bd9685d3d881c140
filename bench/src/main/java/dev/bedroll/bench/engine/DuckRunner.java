package dev.bedroll.bench.engine;

import static java.util.stream.Collectors.joining;

import dev.bedroll.cli.measure.Measured;
import dev.bedroll.cli.measure.Meter;
import java.util.List;

/** Runs a query on DuckDB. */
record DuckRunner(DuckDb duck, String sql) implements Runner {
    @Override
    public Measured<Answer> run() {
        Measured<List<Object[]>> run = Meter.measure(() -> duck.query(sql));
        return new Measured<>(new Answer(run.result()), run.cost());
    }

    @Override
    public String explain() {
        return duck.query("EXPLAIN " + sql).stream()
                .map(row -> String.valueOf(row[1]))
                .collect(joining("\n"));
    }
}

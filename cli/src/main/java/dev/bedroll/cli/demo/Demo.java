package dev.bedroll.cli.demo;

import dev.bedroll.cli.engine.EmbeddedSpark;
import dev.bedroll.cli.measure.BytesRead;
import dev.bedroll.cli.measure.Collected;
import dev.bedroll.cli.measure.Cost;
import dev.bedroll.cli.measure.Measured;
import dev.bedroll.cli.measure.Meter;
import dev.bedroll.cli.measure.Units;
import dev.bedroll.spark.config.Settings;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.decision.Numbers;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Runs each {@link DemoQuery} with Bedroll off and on, and prints what both cost. */
public final class Demo {
    /** The first run of a query pays for loading and compiling code, so it is never the best. */
    private static final int RUNS = 3;

    private record Run(List<String> rows, List<Decision> decisions, Cost cost) {}

    private final SparkSession session;
    private final Writer out;

    /** The session must have {@link BytesRead#settings}. */
    public Demo(SparkSession session, Writer out) {
        this.session = session;
        this.out = out;
    }

    /** Throws if Bedroll changes an answer. {@code scale} multiplies the tables' rows. */
    public void run(double scale) throws IOException {
        print("Generating tables in a temporary folder...");
        Path folder = EmbeddedSpark.temporaryFolder();
        DemoTable.ALL.forEach(table -> table.create(session, folder, scale));
        print("Each query runs " + RUNS + " times with Bedroll off and " + RUNS
                + " times with it on. The best run counts.");
        for (DemoQuery query : DemoQuery.ALL) {
            show(query);
        }
    }

    void show(DemoQuery query) throws IOException {
        print("\n" + query.title() + "\n\n" + query.sql().indent(4));
        List<Run> off = new ArrayList<>();
        List<Run> on = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            off.add(measure(query, false));
            on.add(measure(query, true));
        }
        List<List<String>> answers = Stream.concat(off.stream(), on.stream())
                .map(Run::rows)
                .distinct()
                .toList();
        if (answers.size() > 1) {
            throw new IllegalStateException("the runs do not agree: " + answers);
        }
        printCosts(best(off), best(on));
        print("\n    Same answer: " + String.join(" ", answers.get(0)));
        for (Decision decision : on.get(0).decisions()) {
            if (decision.taken() && decision.feature().equals(query.feature())) {
                print("    " + decision);
            }
        }
    }

    private Run measure(DemoQuery query, boolean bedroll) {
        session.conf().set(Settings.ENABLED.key(), bedroll);
        Measured<Collected> run = Meter.measure(session, () -> Collected.of(session, query.sql()));
        List<String> rows = run.result().rows().stream()
                .map(row -> row.mkString(","))
                .sorted()
                .toList();
        return new Run(rows, Decisions.of(run.result().plan()), run.cost());
    }

    private static Cost best(List<Run> runs) {
        return runs.stream().map(Run::cost).reduce(Cost::best).orElseThrow();
    }

    private void printCosts(Cost off, Cost on) throws IOException {
        print("    " + Units.row(Units.HEADINGS));
        printRow(
                "time",
                Units.seconds(off.seconds()),
                Units.seconds(on.seconds()),
                Units.ratio(off.seconds(), on.seconds()));
        printBytes("bytes read", (double) off.bytesRead(), (double) on.bytesRead());
        printBytes("bytes shuffled", (double) off.bytesShuffled(), (double) on.bytesShuffled());
    }

    private void printBytes(String label, double off, double on) throws IOException {
        printRow(label, Numbers.bytes(off), Numbers.bytes(on), Units.ratio(off, on));
    }

    private void printRow(String label, String off, String on, String ratio) throws IOException {
        print("    " + Units.row(List.of(label, off, on, ratio)));
    }

    private void print(String line) throws IOException {
        out.write(line + "\n");
        out.flush();
    }
}

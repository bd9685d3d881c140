package dev.bedroll.cli.compare;

import dev.bedroll.cli.measure.Units;
import dev.bedroll.cli.sql.StatementException;
import dev.bedroll.spark.decision.Decision;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.decision.Numbers;
import dev.bedroll.spark.estimate.Cluster;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * What {@code compare} or {@code explain} found.
 *
 * @param measures rows of a label, then the figure with Bedroll off, on, and their ratio; none if nothing ran
 * @param notes the verdict on the rows, and any warnings
 */
public record Findings(
        String sql, Side off, Side on, List<List<String>> measures, List<String> notes, boolean disagree) {
    private static final int RUNS = 3;

    /** A plan, and the tasks that ran it, if any did. */
    record Side(SparkPlan plan, List<List<Tasks.Task>> stages) {}

    public static Findings explain(Subject subject) {
        try {
            return new Findings(
                    subject.written(), planned(subject, false), planned(subject, true), List.of(), List.of(), false);
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            throw new StatementException(subject.sql(), e);
        }
    }

    private static Side planned(Subject subject, boolean bedroll) {
        return new Side(subject.plan(bedroll).executedPlan(), List.of());
    }

    /**
     * The sides take turns and each one's best run counts, so neither pays alone for loading code and filling caches.
     * Stock Spark runs last if it may time out, since a task that was told to stop can go on for a while.
     */
    public static Findings compare(Subject subject, @Nullable Duration timeout) {
        List<Run> ons = new ArrayList<>();
        List<Run> offs = new ArrayList<>();
        for (int round = 0; round < RUNS; round++) {
            ons.add(Run.of(subject, true, null).orElseThrow());
            if (timeout == null) {
                offs.add(Run.of(subject, false, null).orElseThrow());
            }
        }
        for (int round = 0; timeout != null && round < RUNS && offs.size() == round; round++) {
            Run.of(subject, false, timeout).ifPresent(offs::add);
        }
        Comparator<Run> byTime = Comparator.comparing(run -> run.cost().time());
        Run on = Collections.min(ons, byTime);
        Optional<Run> off = offs.stream().min(byTime);
        boolean disagree = offs.stream().anyMatch(run -> !run.digest().agreesWith(on.digest()));
        List<String> notes = new ArrayList<>(List.of(verdict(offs, on, disagree)));
        on.tasks()
                .stragglers(Cluster.slots(subject.session()))
                .forEach(warning -> notes.add("Warning: " + warning + "."));
        return new Findings(
                subject.written(),
                off.map(run -> new Side(run.plan(), run.tasks().stages())).orElseGet(() -> planned(subject, false)),
                new Side(on.plan(), on.tasks().stages()),
                List.of(
                        measure("time", off, on, run -> run.cost().seconds(), Units::seconds),
                        measure(
                                "bytes read",
                                off,
                                on,
                                run -> (double) run.cost().bytesRead(),
                                Numbers::bytes),
                        measure(
                                "bytes shuffled",
                                off,
                                on,
                                run -> (double) run.cost().bytesShuffled(),
                                Numbers::bytes),
                        measure("tasks", off, on, run -> (double) run.tasks().count(), Numbers::brief),
                        measure("streams", off, on, run -> (double) run.streams(), Numbers::brief)),
                notes,
                disagree);
    }

    private static String verdict(List<Run> offs, Run on, boolean disagree) {
        if (offs.isEmpty()) {
            return "Stock Spark timed out, so Bedroll's " + on.digest().rows() + " rows were not checked.";
        }
        if (!disagree) {
            return "The rows agree: " + on.digest().rows() + " on each side.";
        }
        boolean varies = offs.stream()
                .anyMatch(run -> !run.digest().agreesWith(offs.get(0).digest()));
        return "The rows DIFFER: " + offs.get(0).digest().rows() + " off and "
                + on.digest().rows() + " on. "
                + (varies
                        ? "They also differ between runs of stock Spark."
                        : "LIMIT, first and collect_list may depend on an order that SQL does not promise.");
    }

    private static List<String> measure(
            String label, Optional<Run> off, Run on, ToDoubleFunction<Run> figure, DoubleFunction<String> unit) {
        double ours = figure.applyAsDouble(on);
        return List.of(
                label,
                off.map(run -> unit.apply(figure.applyAsDouble(run))).orElse("-"),
                unit.apply(ours),
                off.map(run -> Units.ratio(figure.applyAsDouble(run), ours)).orElse("-"));
    }

    List<Decision> decisions() {
        return Decisions.of(on.plan());
    }

    /** The plan if nothing ran, else the measures; then the decisions. */
    public String text() {
        StringBuilder text =
                new StringBuilder(measures.isEmpty() ? on.plan().treeString() : Units.row(Units.HEADINGS) + "\n");
        measures.forEach(row -> text.append(Units.row(row)).append('\n'));
        notes.forEach(note -> text.append('\n').append(note).append('\n'));
        text.append(decisions().isEmpty() ? "\nBedroll had nothing to decide.\n" : "\n");
        decisions().forEach(decision -> text.append(decision).append('\n'));
        return text.toString();
    }
}

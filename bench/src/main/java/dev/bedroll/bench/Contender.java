package dev.bedroll.bench;

import dev.bedroll.bench.engine.Answer;
import dev.bedroll.bench.engine.Runner;
import dev.bedroll.bench.workload.Variant;
import dev.bedroll.cli.measure.Cost;
import dev.bedroll.cli.measure.Measured;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One of a case's queries, and what its runs have shown so far. */
final class Contender {
    /** A run this long may leave garbage and shuffle files, which the next run should not pay for. */
    private static final Duration UNTIDY = Duration.ofSeconds(1);

    private final Variant variant;
    private final Runner runner;
    private final List<Answer> answers = new ArrayList<>();
    private final List<Cost> costs = new ArrayList<>();

    Contender(Variant variant, Runner runner) {
        this.variant = variant;
        this.runner = runner;
    }

    /** Runs the query for its answer alone, and says how long that took. */
    Duration warm() {
        return run().time();
    }

    void measure() {
        costs.add(run());
    }

    private Cost run() {
        Measured<Answer> run = runner.run();
        if (answers.stream().noneMatch(run.result()::agreesWith)) {
            answers.add(run.result());
        }
        if (run.cost().time().compareTo(UNTIDY) > 0) {
            System.gc();
        }
        return run.cost();
    }

    Variant variant() {
        return variant;
    }

    /** The different answers of all runs: one, if all is well. */
    List<Answer> answers() {
        return answers;
    }

    int measuredRuns() {
        return costs.size();
    }

    Optional<Cost> best() {
        return costs.stream().reduce(Cost::best);
    }

    Runner runner() {
        return runner;
    }
}

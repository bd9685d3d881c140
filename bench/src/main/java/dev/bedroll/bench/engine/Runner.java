package dev.bedroll.bench.engine;

import dev.bedroll.cli.measure.Measured;

/** One query, ready to run on its engine any number of times. */
public interface Runner {
    /** Plans and runs the query from its text. */
    Measured<Answer> run();

    /** The plan: on Spark, the one that the last run ended with, and Bedroll's decisions. */
    String explain();
}

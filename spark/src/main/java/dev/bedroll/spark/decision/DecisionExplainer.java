package dev.bedroll.spark.decision;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.apache.spark.sql.ExtendedExplainGenerator;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;

/** Prints a plan's decisions at the end of EXPLAIN and in the plan details of Spark's UI. */
public final class DecisionExplainer implements ExtendedExplainGenerator {
    /** Adds this class to the active session's explain providers, so that users need no second setting. */
    static void install() {
        SQLConf conf = SQLConf.get();
        String key = SQLConf.EXTENDED_EXPLAIN_PROVIDERS().key();
        String name = DecisionExplainer.class.getName();
        String providers = conf.contains(key) ? conf.getConfString(key) : "";
        if (!providers.contains(name)) {
            conf.setConfString(key, providers.isBlank() ? name : providers + "," + name);
        }
    }

    @Override
    public String title() {
        return "Bedroll";
    }

    @Override
    public String generateExtendedInfo(SparkPlan plan) {
        List<Decision> decisions = Decisions.of(plan);
        return decisions.isEmpty()
                ? "no decisions\n"
                : decisions.stream().map(decision -> decision + "\n").collect(joining());
    }
}

package dev.bedroll.spark.decision;

import java.io.Serializable;

/**
 * One choice that a rule made about one part of a plan.
 *
 * @param feature the feature's name, as in its settings
 * @param subject what was considered, such as a column or a join condition
 * @param detail what was done, or why not, with the numbers behind it
 */
public record Decision(String feature, boolean taken, String subject, String detail) implements Serializable {
    public static Decision taken(String feature, String subject, String detail) {
        return new Decision(feature, true, subject, detail);
    }

    public static Decision declined(String feature, String subject, String reason) {
        return new Decision(feature, false, subject, reason);
    }

    @Override
    public String toString() {
        return feature + (taken ? " taken: " : " declined: ") + subject + ": " + detail;
    }
}

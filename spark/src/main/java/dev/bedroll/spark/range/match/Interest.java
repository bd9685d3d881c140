package dev.bedroll.spark.range.match;

import java.io.Serializable;

/**
 * What the caller of a {@link Matcher} wants to hear of.
 *
 * @param everyMatch otherwise the search for a probe ends at its first
 * @param probes each probe, once it is known whether it has a match
 * @param loneBuilds each build row that has none
 */
public record Interest(boolean everyMatch, boolean probes, boolean loneBuilds) implements Serializable {
    public static final Interest MATCHES = new Interest(true, false, false);
    public static final Interest EXISTENCE = new Interest(false, true, false);
}

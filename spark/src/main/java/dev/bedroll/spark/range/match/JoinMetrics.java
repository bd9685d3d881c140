package dev.bedroll.spark.range.match;

import static java.util.Objects.requireNonNull;

import dev.bedroll.core.interval.Algorithm;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Map;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** What an interval join counts as it runs. */
public record JoinMetrics(Map<String, SQLMetric> byKey) implements Serializable {
    public static final String OUTPUT_ROWS = "numOutputRows";
    public static final String SKIPPED = "rowGroupsSkipped";
    public static final String SPILLED = "spilledBytes";

    /** A partition is one key of one task's build table, and counts once for each batch of probes. */
    public static final Map<String, String> LABELS = Map.of(
            OUTPUT_ROWS,
            "number of output rows",
            SKIPPED,
            "row groups skipped",
            SPILLED,
            "bytes spilled",
            keyOf(Algorithm.SWEEP),
            "partitions swept",
            keyOf(Algorithm.BINS),
            "partitions binned",
            keyOf(Algorithm.SCAN),
            "partitions small enough to scan");

    /** Whether {@code label} is that of one algorithm's count of partitions. */
    public static boolean countsPartitions(String label) {
        return Arrays.stream(Algorithm.values()).anyMatch(algorithm -> label.equals(LABELS.get(keyOf(algorithm))));
    }

    private static String keyOf(Algorithm algorithm) {
        return switch (algorithm) {
            case SWEEP -> "sweep";
            case BINS -> "bins";
            case SCAN -> "scan";
        };
    }

    public SQLMetric get(Algorithm algorithm) {
        return get(keyOf(algorithm));
    }

    public SQLMetric get(String key) {
        return requireNonNull(byKey.get(key));
    }
}

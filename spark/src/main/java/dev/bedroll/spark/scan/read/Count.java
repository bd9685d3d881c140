package dev.bedroll.spark.scan.read;

/** What a scan counts. Spark's UI shows these among the accumulators of its stage. */
public enum Count {
    RANGES("file ranges read"),
    ROWS_SKIPPED("rows skipped by a filter"),
    ELEMENTS_SKIPPED("list elements and map entries skipped"),
    ROW_GROUPS_SKIPPED("row groups skipped by a key"),
    ENCRYPTED("ranges left to Spark, as the file is encrypted"),
    OBSOLETE_ENCODING("ranges left to Spark, as an encoding is obsolete"),
    OTHER_TYPE("ranges left to Spark, as a column has another type in the file"),
    TOO_DEEP("ranges left to Spark, as a field is nested too deeply");

    private final String label;

    Count(String label) {
        this.label = label;
    }

    public String label() {
        return "Bedroll scan: " + label;
    }
}

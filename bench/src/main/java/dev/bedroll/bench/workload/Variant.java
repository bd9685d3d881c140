package dev.bedroll.bench.workload;

import java.util.Locale;

/** A way to get a case's answer. */
public enum Variant {
    /** The query as a user writes it, with Bedroll on. */
    BEDROLL,
    /** The same query with Bedroll off. */
    STOCK,
    /** An expert's rewrite, with Bedroll off. */
    HAND,
    /** The same question to flat tables, with Bedroll off. */
    FLAT,
    /** DuckDB. */
    DUCK,
    /** Only the scans of Bedroll's plan, which give no answer. */
    FLOOR;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}

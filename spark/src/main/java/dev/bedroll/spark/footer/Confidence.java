package dev.bedroll.spark.footer;

/** How far a scan's statistics can be trusted. */
public enum Confidence {
    /** Every file's footer was read. */
    EXACT,
    /** Extrapolated from files that agree on their rows per byte. */
    HIGH,
    /** The sampled files disagree widely, or many were unreadable. */
    LOW
}

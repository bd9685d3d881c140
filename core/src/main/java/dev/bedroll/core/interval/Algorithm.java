package dev.bedroll.core.interval;

/** How the intervals of one partition are matched. */
public enum Algorithm {
    SWEEP,
    BINS,
    /** Tests every build interval, which is quickest where there are only a few. */
    SCAN
}

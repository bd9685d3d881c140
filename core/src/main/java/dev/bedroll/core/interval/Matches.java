package dev.bedroll.core.interval;

/** Finds the build intervals that overlap one probe after another. The caller may leave a probe's matches unread. */
public interface Matches {
    long NONE = -1;

    /** Takes up the probe from {@code start} to {@code end}, both included. */
    void seek(long start, long end);

    /** The payload of the next build interval that overlaps the probe, or {@link #NONE}. */
    long next();
}

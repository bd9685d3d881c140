package dev.bedroll.core.interval;

/** Finds the build intervals that overlap one probe after another. The caller may leave a probe's matches unread. */
public interface Matches {
    long NONE = -1;

    /** Takes up the probe from {@code start} to {@code end}, both included. */
    void seek(long start, long end);

    /** Starts to fetch from memory what the {@code probes} from {@code from} up to {@code to} will need. */
    default void warm(Intervals probes, int from, int to) {}

    /** The payload of the next build interval that overlaps the probe, or {@link #NONE}. */
    long next();
}

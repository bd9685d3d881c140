package dev.bedroll.core.interval;

/** Finds the build intervals that overlap one probe after another. The caller may leave a probe's matches unread. */
public interface Matches {
    long NONE = -1;

    /** Takes up one of the {@code probes}. */
    void seek(Intervals probes, int index);

    /**
     * The first of the {@code probes} from {@code from} up to {@code to} that may have a match, or else {@code to}. The
     * next call must go on right after that one.
     */
    default int skipHopeless(Intervals probes, int from, int to) {
        return from;
    }

    /** The payload of the next build interval that overlaps the probe, or {@link #NONE}. */
    long next();
}

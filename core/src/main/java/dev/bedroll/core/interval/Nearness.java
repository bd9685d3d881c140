package dev.bedroll.core.interval;

import java.io.Serializable;

/**
 * Which of the build points in a probe's interval are wanted: the {@code count} nearest to its <em>pivot</em>.
 *
 * @param ties whether those that share the last one's coordinate are wanted too
 * @param only whether the one nearest must be all that is found. Otherwise some further ones do no harm
 */
public record Nearness(Nearness.Pivot pivot, int count, boolean ties, boolean only) implements Serializable {
    /** The coordinate of nulls around a pivot {@link Pivot#INSIDE}, as their order is the query's business. */
    public static final long NULL = Long.MAX_VALUE;

    /** Where in its interval a probe's pivot is. */
    public enum Pivot {
        START,
        END,
        /** A coordinate of the probe's own. The count applies below it, at it, above it and at {@link #NULL}. */
        INSIDE
    }

    /** {@code inside} is only read for {@link Pivot#INSIDE}. */
    public long pivotOf(long start, long end, long inside) {
        return switch (pivot) {
            case START -> start;
            case END -> end;
            case INSIDE -> Math.max(start, Math.min(end, inside));
        };
    }

    /** A value that gives way to {@link #NULL} shares the coordinate before it with another. */
    public boolean wantsTiesAt(long coordinate) {
        return ties || (coordinate == NULL - 1 && pivot == Pivot.INSIDE && !only);
    }
}

package dev.bedroll.spark.range.match;

import dev.bedroll.core.interval.Nearness;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a join wants of the matches of each probe. */
public sealed interface Goal extends Serializable {
    Goal PAIRS = new Pairs();

    /** All of them. */
    record Pairs() implements Goal {
        @Override
        public String toString() {
            return "pairs";
        }
    }

    /**
     * The nearest ones. The build rows are points. A pivot inside the probe's interval is its payload's last column.
     *
     * @param byCoordinates whether, of the points beyond a range cut, none can match unless the nearest do
     */
    record Nearest(Nearness nearness, boolean byCoordinates) implements Goal {
        @Override
        public String toString() {
            return switch (nearness.pivot()) {
                        case START -> "first ";
                        case END -> "last ";
                        case INSIDE -> "nearest ";
                    }
                    + nearness.count()
                    + (nearness.ties() ? " with ties" : "");
        }
    }

    /**
     * Totals over them. A probe may come out several times, each with the totals of some of its matches. Its payload
     * is followed by the number of those, by 1 in just one of its rows and 0 in the others, and by the totals.
     */
    record Totals(List<Total> totals) implements Goal {
        @Override
        public String toString() {
            return "totals";
        }
    }

    /** Of the values that are not null. Sums of none are 0, and sums of longs wrap around. */
    enum Total {
        LONG_SUM,
        DOUBLE_SUM,
        MIN,
        MAX;

        @Nullable
        Object ofNothing() {
            return this == LONG_SUM ? (Object) 0L : this == DOUBLE_SUM ? (Object) 0d : null;
        }
    }
}

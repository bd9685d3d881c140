package dev.bedroll.spark.range.condition;

import java.time.Instant;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;

/**
 * When the clocks of a time zone change. Spark subtracts timestamps as those clocks show them, so a difference jumps
 * there. All times are microseconds.
 */
final class Clocks {
    /** No two clocks differ by as much. */
    static final long TWO_DAYS = 2 * 86_400_000_000L;

    private static final Instant HORIZON = Instant.parse("2500-01-01T00:00:00Z");
    private static final long LAST_KNOWN = DateTimeUtils.instantToMicros(HORIZON) - 2 * TWO_DAYS;
    private static final Map<String, Clocks> BY_ZONE = new ConcurrentHashMap<>();

    private final long[] changes;

    /** The offset before each change, and then after the last. */
    private final long[] offsets;

    private Clocks(String zone) {
        ZoneRules rules = DateTimeUtils.getZoneId(zone).getRules();
        List<ZoneOffsetTransition> all = new ArrayList<>();
        for (ZoneOffsetTransition next = rules.nextTransition(Instant.MIN);
                next != null && next.getInstant().isBefore(HORIZON);
                next = rules.nextTransition(next.getInstant())) {
            all.add(next);
        }
        changes = all.stream()
                .mapToLong(change -> DateTimeUtils.instantToMicros(change.getInstant()))
                .toArray();
        offsets = new long[changes.length + 1];
        Arrays.setAll(
                offsets,
                i -> 1_000_000L
                        * (i < all.size() ? all.get(i).getOffsetBefore() : rules.getOffset(HORIZON)).getTotalSeconds());
    }

    static Clocks of(String zone) {
        return BY_ZONE.computeIfAbsent(zone, Clocks::new);
    }

    static boolean areSteady(String zone) {
        return of(zone).changes.length == 0;
    }

    /** By how much the clocks' offset varies from two days before {@code from} to two days after {@code to}. */
    long drift(long from, long to) {
        if (to > LAST_KNOWN || from < Long.MIN_VALUE + TWO_DAYS) {
            return TWO_DAYS;
        }
        int period = periodOf(from - TWO_DAYS);
        long least = offsets[period];
        long greatest = least;
        for (; period < changes.length && changes[period] <= to + TWO_DAYS; period++) {
            least = Math.min(least, offsets[period + 1]);
            greatest = Math.max(greatest, offsets[period + 1]);
        }
        return greatest - least;
    }

    /**
     * {@code time}, but the same for all times that the clocks show twice, and for all beyond the changes that are
     * known. So where the result is greater, the clocks too show a later time.
     */
    long unambiguous(long time) {
        int period = periodOf(time);
        for (int change = Math.max(0, period - 1); change <= period && change < changes.length; change++) {
            long setBack = offsets[change] - offsets[change + 1];
            if (time >= changes[change] - setBack && time < changes[change] + setBack) {
                return changes[change] - setBack;
            }
        }
        return Math.min(time, LAST_KNOWN);
    }

    /** How many changes have happened by {@code time}. */
    private int periodOf(long time) {
        int found = Arrays.binarySearch(changes, time);
        return found < 0 ? ~found : found + 1;
    }
}

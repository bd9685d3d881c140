package dev.bedroll.spark.bed;

import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The data lines of a BED file, cut into fields that are ranges of the lines' buffer. */
final class BedLines implements Closeable {
    /** What {@link #whole} gives for anything but a whole number. */
    static final long NOT_WHOLE = Long.MIN_VALUE;

    private static final int REQUIRED_FIELDS = 3;
    private static final Pattern COLUMN_NAMES = Pattern.compile("(?i).*start.* .*(end|stop).*");

    final Lines lines;
    private int[] bounds = new int[32];
    private int fields;
    private long start;
    private long end;

    BedLines(Lines lines) {
        this.lines = lines;
    }

    /** Moves to the next data line and checks its interval, or returns false if there is none. */
    boolean advance() {
        while (lines.advance()) {
            split(true);
            if (fields < REQUIRED_FIELDS || whole(1) == NOT_WHOLE) {
                split(false);
            }
            if (fields == 0 || (from(0) < to(0) && lines.buffer[from(0)] == '#')) {
                continue;
            }
            start = fields < REQUIRED_FIELDS ? NOT_WHOLE : whole(1);
            end = fields < REQUIRED_FIELDS ? NOT_WHOLE : whole(2);
            if (start >= 0 && start <= end && from(0) < to(0)) {
                return true;
            }
            if (!isHeader()) {
                throw lines.bad(fault());
            }
        }
        return false;
    }

    private boolean isHeader() {
        return start == NOT_WHOLE
                && (Set.of("track", "browser").contains(text(0))
                        || (fields >= REQUIRED_FIELDS
                                && COLUMN_NAMES.matcher(text(1) + " " + text(2)).matches()));
    }

    private String fault() {
        if (fields < REQUIRED_FIELDS || from(0) == to(0)) {
            return "a row needs chrom, start and end, separated by tabs or spaces";
        }
        if (start < 0 || end < 0) {
            return (start < 0 ? "start " + quoted(1) : "end " + quoted(2))
                    + " is not a whole number from 0 to 2^63 - 1";
        }
        return "start " + start + " is after end " + end;
    }

    /** Cuts at each tab, so that a field may hold spaces, or else at each run of blanks. */
    private void split(boolean atTabs) {
        byte[] bytes = lines.buffer;
        int last = lines.to;
        while (last > lines.from && isBlank(bytes[last - 1])) {
            last--;
        }
        fields = 0;
        for (int at = lines.from; at < last; at++) {
            while (bytes[at] == ' ' || (!atTabs && bytes[at] == '\t')) {
                at++;
            }
            int first = at;
            while (at < last && bytes[at] != '\t' && (atTabs || bytes[at] != ' ')) {
                at++;
            }
            int after = at;
            while (after > first && bytes[after - 1] == ' ') {
                after--;
            }
            if (2 * fields == bounds.length) {
                bounds = Arrays.copyOf(bounds, 2 * bounds.length);
            }
            bounds[2 * fields] = first;
            bounds[2 * fields++ + 1] = after;
        }
    }

    private static boolean isBlank(byte character) {
        return character == ' ' || character == '\t';
    }

    int fields() {
        return fields;
    }

    int from(int field) {
        return bounds[2 * field];
    }

    int to(int field) {
        return bounds[2 * field + 1];
    }

    /** BED writes a dot for a value that is absent. */
    boolean isAbsent(int field) {
        return to(field) == from(field) + 1 && lines.buffer[from(field)] == '.';
    }

    long whole(int field) {
        return whole(from(field), to(field));
    }

    /** The number in a range of the buffer, or {@link #NOT_WHOLE}. */
    long whole(int from, int to) {
        byte[] bytes = lines.buffer;
        boolean negative = to - from > 1 && bytes[from] == '-';
        long value = from < to ? 0 : NOT_WHOLE;
        for (int at = negative ? from + 1 : from; at < to; at++) {
            int digit = bytes[at] - '0';
            if (digit < 0 || digit > 9 || value > (Long.MAX_VALUE - digit) / 10) {
                return NOT_WHOLE;
            }
            value = value * 10 + digit;
        }
        return negative ? -value : value;
    }

    String text(int field) {
        return new String(lines.buffer, from(field), to(field) - from(field), StandardCharsets.UTF_8);
    }

    String quoted(int field) {
        return "'" + StringUtils.abbreviate(text(field), 40) + "'";
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}

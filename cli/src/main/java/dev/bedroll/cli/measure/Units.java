package dev.bedroll.cli.measure;

import java.util.List;
import java.util.Locale;

/** Writes measures for people, the same in every locale. */
public final class Units {
    private static final List<String> MULTIPLES = List.of("kB", "MB", "GB", "TB");

    private Units() {}

    public static String seconds(double seconds) {
        return String.format(Locale.ROOT, seconds < 10 ? "%.3f s" : "%.1f s", seconds);
    }

    /** In powers of 1000. */
    public static String bytes(double bytes) {
        if (bytes < 1000) {
            return Math.round(bytes) + " B";
        }
        double value = bytes / 1000;
        int multiple = 0;
        for (; value >= 999.95 && multiple < MULTIPLES.size() - 1; multiple++) {
            value /= 1000;
        }
        return String.format(Locale.ROOT, "%.1f %s", value, MULTIPLES.get(multiple));
    }
}

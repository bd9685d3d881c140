package dev.bedroll.cli.measure;

import java.util.Locale;

/** Writes measures for people, the same in every locale. */
public final class Units {

    private Units() {}

    public static String seconds(double seconds) {
        return String.format(Locale.ROOT, seconds < 10 ? "%.3f s" : "%.1f s", seconds);
    }
}

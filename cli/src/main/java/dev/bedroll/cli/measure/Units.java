package dev.bedroll.cli.measure;

import java.util.List;
import java.util.Locale;

/** Writes measures for people, the same in every locale. */
public final class Units {

    public static final List<String> HEADINGS = List.of("", "Bedroll off", "Bedroll on", "off / on");

    private Units() {}

    public static String seconds(double seconds) {
        return String.format(Locale.ROOT, seconds < 10 ? "%.3f s" : "%.1f s", seconds);
    }

    public static String ratio(double off, double on) {
        return on == 0 ? "-" : String.format(Locale.ROOT, "%.1f", off / on);
    }

    /** One line of a table under {@link #HEADINGS}. */
    public static String row(List<String> cells) {
        return "%-14s %13s %13s %10s".formatted(cells.toArray());
    }
}

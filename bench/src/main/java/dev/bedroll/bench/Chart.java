package dev.bedroll.bench;

import dev.bedroll.bench.workload.Case;
import dev.bedroll.bench.workload.Variant;
import dev.bedroll.cli.measure.Cost;
import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.text.StringEscapeUtils;

/** Draws the cases' times as SVG: a line for each case and a mark for each engine, on a logarithmic axis. */
final class Chart {
    private static final int WIDTH = 810;
    private static final int LEFT = 200;
    private static final int RIGHT = WIDTH - 30;
    private static final int TOP = 62;
    private static final int LINE = 19;
    private static final int LEGEND_ENTRY = 120;
    private static final String FONT = "font-family='sans-serif' font-size='12'";

    /** The shapes differ too, for readers who cannot tell the colours apart. */
    private record Series(Variant variant, String label, String mark) {}

    private static final List<Series> SERIES = List.of(
            new Series(Variant.STOCK, "Stock Spark", "<rect x='-4.5' y='-4.5' width='9' height='9' fill='#57606a'/>"),
            new Series(
                    Variant.HAND,
                    "Spark, by hand",
                    "<rect x='-4' y='-4' width='8' height='8' fill='none' stroke='#57606a'/>"),
            new Series(Variant.COMET, "Comet", "<path d='M0-6 6 0 0 6-6 0Z' fill='#cc79a7'/>"),
            new Series(Variant.DUCK, "DuckDB", "<path d='M0-6 6 5H-6Z' fill='#e69f00'/>"),
            new Series(Variant.BEDROLL, "Bedroll", "<circle r='5' fill='#0072b2'/>"));

    private final Map<Case, Map<Variant, Cost>> costs;
    private final int lowestPower;
    private final int highestPower;
    private final StringBuilder svg = new StringBuilder();

    private Chart(Map<Case, Map<Variant, Cost>> costs) {
        DoubleSummaryStatistics powers = costs.values().stream()
                .flatMap(variants -> SERIES.stream()
                        .map(Series::variant)
                        .filter(variants::containsKey)
                        .map(variants::get))
                .mapToDouble(cost -> Math.log10(cost.seconds()))
                .summaryStatistics();
        this.costs = costs;
        this.lowestPower = powers.getCount() == 0 ? 0 : (int) Math.floor(powers.getMin());
        this.highestPower = Math.max(lowestPower + 1, (int) Math.ceil(powers.getMax()));
    }

    static String of(Map<Case, Map<Variant, Cost>> costs) {
        return new Chart(costs).draw();
    }

    private String draw() {
        int bottom = TOP + LINE * costs.size();
        add("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' %s>", WIDTH, bottom, FONT);
        add("<title>Seconds for each case. Further left is faster.</title>");
        add("<rect width='100%%' height='100%%' fill='white'/>");
        for (int i = 0; i < SERIES.size(); i++) {
            int x = LEFT + LEGEND_ENTRY * (SERIES.size() - 1 - i);
            mark(SERIES.get(i), x, 16);
            add("<text x='%d' y='20'>%s</text>", x + 12, SERIES.get(i).label());
        }
        for (int power = lowestPower; power <= highestPower; power++) {
            add("<path d='M%d %dV%d' stroke='#afb8c1'/>", x(power), TOP - 12, bottom - 8);
            add(
                    "<text x='%d' y='%d' text-anchor='middle'>%s s</text>",
                    x(power), TOP - 17, BigDecimal.ONE.scaleByPowerOfTen(power).toPlainString());
        }
        int y = TOP;
        for (Map.Entry<Case, Map<Variant, Cost>> line : costs.entrySet()) {
            drawCase(line.getKey().name(), line.getValue(), y);
            y += LINE;
        }
        return svg.append("</svg>\n").toString();
    }

    private void drawCase(String name, Map<Variant, Cost> variants, int y) {
        add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 12, y + 4, StringEscapeUtils.escapeXml10(name));
        add("<path d='M%d %dH%d' stroke='#eaeef2'/>", LEFT, y, RIGHT);
        for (Series series : SERIES) {
            Cost cost = variants.get(series.variant());
            if (cost != null) {
                mark(series, x(Math.log10(cost.seconds())), y);
            }
        }
    }

    private void mark(Series series, int x, int y) {
        add("<g transform='translate(%d %d)'>%s</g>", x, y, series.mark());
    }

    private int x(double power) {
        return LEFT + (int) Math.round((RIGHT - LEFT) * (power - lowestPower) / (highestPower - lowestPower));
    }

    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}

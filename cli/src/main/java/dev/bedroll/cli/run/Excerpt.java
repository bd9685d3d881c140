package dev.bedroll.cli.run;

import dev.bedroll.cli.output.TerminalText;
import dev.bedroll.cli.sql.Script;

/** Shows a place in a script: its line and column, the text around it, and a mark below. */
final class Excerpt {
    private static final int CODE_POINTS_EACH_SIDE = 60;

    private Excerpt() {}

    static String of(Script script, int offset) {
        String above = script.text().substring(0, offset);
        long line = above.chars().filter(c -> c == '\n').count() + 1;
        int[] before = above.substring(above.lastIndexOf('\n') + 1).codePoints().toArray();
        int[] after = script.text()
                .substring(offset)
                .lines()
                .findFirst()
                .orElse("")
                .codePoints()
                .toArray();

        int skipped = Math.max(0, before.length - CODE_POINTS_EACH_SIDE);
        int kept = Math.min(after.length, CODE_POINTS_EACH_SIDE);
        String left = (skipped > 0 ? "..." : "") + shown(before, skipped, before.length);
        String right = shown(after, 0, kept) + (kept < after.length ? "..." : "");
        return "%s, line %s, column %s:\n  %s%s\n  %s^"
                .formatted(script.name(), line, before.length + 1, left, right, " ".repeat(TerminalText.width(left)));
    }

    private static String shown(int[] codePoints, int from, int to) {
        return TerminalText.escape(new String(codePoints, from, to - from).replace('\t', ' '));
    }
}

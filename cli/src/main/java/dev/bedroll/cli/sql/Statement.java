package dev.bedroll.cli.sql;

/** One statement of a script, from char {@code start} up to {@code end}. */
public record Statement(Script script, int start, int end) {
    public String text() {
        return script.text().substring(start, end);
    }
}

package dev.bedroll.cli.shell;

import dev.bedroll.cli.sql.Script;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/** Tells the line editor where words are, and that a statement goes on until its semicolon. */
final class SqlLines implements Parser {
    private static final Set<String> FAREWELLS = Set.of("exit", "quit", "\\q", ".exit", ".quit");

    static boolean isFarewell(String line) {
        return FAREWELLS.contains(line.strip().replaceFirst(";$", "").toLowerCase(Locale.ROOT));
    }

    @Override
    public ParsedLine parse(String line, int cursor, ParseContext context) {
        if (context == ParseContext.ACCEPT_LINE && !isFarewell(line) && !Script.isComplete(line)) {
            throw new EOFError(-1, -1, "the statement goes on", "");
        }
        int start = cursor;
        while (start > 0 && (Character.isLetterOrDigit(line.charAt(start - 1)) || line.charAt(start - 1) == '_')) {
            start--;
        }
        return new Word(line.substring(start, cursor), line, cursor);
    }

    /** SQL has its own escapes. */
    @Override
    public boolean isEscapeChar(char character) {
        return false;
    }

    private record Word(String word, String line, int cursor) implements CompletingParsedLine {
        @Override
        public int wordCursor() {
            return word.length();
        }

        @Override
        public int wordIndex() {
            return 0;
        }

        @Override
        public List<String> words() {
            return List.of(word);
        }

        @Override
        public CharSequence escape(CharSequence candidate, boolean complete) {
            return candidate;
        }

        @Override
        public int rawWordCursor() {
            return word.length();
        }

        @Override
        public int rawWordLength() {
            return word.length();
        }
    }
}

package dev.bedroll.bench.workload;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One {@code -- keyword argument} line of a workload file, and the text below it. Three dashes start a comment.
 *
 * @param body the text up to the next directive, less a closing semicolon
 * @param place the file and line, for errors
 */
record Directive(String keyword, String argument, String body, String place) {
    private static final String MARK = "-- ";

    /** The file's directives, in groups that each begin with one of {@code openers}. */
    static List<List<Directive>> readGroups(Path file, Set<String> openers) throws IOException {
        List<List<Directive>> groups = new ArrayList<>();
        for (Directive directive : read(file)) {
            if (openers.contains(directive.keyword)) {
                groups.add(new ArrayList<>());
            } else if (groups.isEmpty()) {
                throw directive.unexpected();
            }
            groups.get(groups.size() - 1).add(directive);
        }
        return groups;
    }

    private static List<Directive> read(Path file) throws IOException {
        List<String> lines = Files.readAllLines(file).stream()
                .map(line -> line.startsWith("---") ? "" : line)
                .toList();
        List<Directive> directives = new ArrayList<>();
        for (int start = 0, end; start < lines.size(); start = end) {
            end = start + 1;
            String place = file.getFileName() + ":" + end;
            if (lines.get(start).isBlank()) {
                continue;
            }
            if (!lines.get(start).startsWith(MARK)) {
                throw new IllegalArgumentException(place + ": text before the first directive");
            }
            while (end < lines.size() && !lines.get(end).startsWith(MARK)) {
                end++;
            }
            String[] words = lines.get(start).substring(MARK.length()).strip().split(" +", 2);
            String body =
                    String.join("\n", lines.subList(start + 1, end)).strip().replaceFirst(";$", "");
            directives.add(new Directive(words[0], words.length > 1 ? words[1] : "", body, place));
        }
        return directives;
    }

    /** The one body that the directives of a heading have between them. */
    static String onlyBody(List<Directive> heading) {
        List<String> bodies = heading.stream()
                .map(Directive::body)
                .filter(body -> !body.isEmpty())
                .toList();
        if (bodies.size() != 1) {
            throw heading.get(0).error("needs one statement, and has " + bodies.size());
        }
        return bodies.get(0);
    }

    Directive withBody(String text) {
        return new Directive(keyword, argument, text, place);
    }

    /** Matches the whole argument, or fails with the {@code form} that it should have. */
    Matcher match(String regex, String form) {
        Matcher matcher = Pattern.compile(regex).matcher(argument);
        if (!matcher.matches()) {
            throw error("must have the form '" + form + "'");
        }
        return matcher;
    }

    IllegalArgumentException unexpected() {
        return error("is not expected here");
    }

    IllegalArgumentException error(String problem) {
        return new IllegalArgumentException(place + ": '" + (keyword + " " + argument).strip() + "' " + problem);
    }
}

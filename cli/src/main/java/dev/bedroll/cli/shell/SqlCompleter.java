package dev.bedroll.cli.shell;

import static dev.bedroll.spark.catalyst.Scala.list;

import dev.bedroll.cli.sql.QuotedPaths;
import dev.bedroll.cli.sql.Script;
import dev.bedroll.cli.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.catalog.SessionCatalog;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.catalyst.util.SQLKeywordUtils;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.LineReader;
import org.jline.reader.ParsedLine;

/** Offers keywords, the session's tables, and the columns of those and of the files named in the statement. */
record SqlCompleter(Supplier<SparkSession> spark) implements Completer {
    private static final Pattern QUOTED_PATH = Pattern.compile("(?i)\\b(?:from|join)\\s+('(?:[^'\\\\]|\\\\.)+')");
    private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_]\\w*");

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        SparkSession session = spark.get();
        Set<String> words = new TreeSet<>(List.of("INTERSECTS"));
        words.addAll(list(SQLKeywordUtils.keywords()));
        SessionCatalog catalog = session.sessionState().catalog();
        Set<String> names = new TreeSet<>();
        for (TableIdentifier table : list(catalog.listTables(catalog.getCurrentDatabase()))) {
            names.add(table.table());
            names.addAll(columnsOf(table.quotedString(), session));
        }
        QUOTED_PATH.matcher(line.line()).results().forEach(path -> names.addAll(columnsOf(path.group(1), session)));
        names.stream()
                .filter(name -> name.chars().noneMatch(Character::isISOControl))
                .forEach(name ->
                        words.add(PLAIN_NAME.matcher(name).matches() ? name : QuotingUtils.quoteIdentifier(name)));
        words.forEach(word -> candidates.add(new Candidate(word)));
    }

    private static List<String> columnsOf(String table, SparkSession session) {
        try {
            String sql = "SELECT * FROM " + table;
            Statement statement = new Statement(new Script("", sql), 0, sql.length());
            return List.of(
                    session.sql(QuotedPaths.rewrite(statement, session).text()).columns());
        } catch (Exception notATableYet) {
            return List.of();
        }
    }
}

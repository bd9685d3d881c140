package dev.bedroll.cli.sql;

import static dev.bedroll.spark.catalyst.Scala.list;

import dev.bedroll.cli.sql.Rewrite.Edit;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Token;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedRelation;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.parser.SqlBaseLexer;
import org.apache.spark.sql.catalyst.parser.UpperCaseCharStream;
import org.apache.spark.sql.internal.SessionState;
import org.jspecify.annotations.Nullable;
import scala.Product;

/**
 * Makes a quoted path a table.
 *
 * <pre>
 *   FROM 'data/exons' e    ==>    FROM parquet.`/home/me/data/exons` e
 * </pre>
 *
 * The token before a string does not tell whether it stands for a table: think of {@code trim('x' FROM 'xy')}, or of
 * any comma. So we ask the session's parser. It gets the statement with a name in the place of each string that might
 * be a table, and those names that come back as relations are the paths. What Spark parses as it is stays as it is.
 */
public final class QuotedPaths {
    private static final Set<Integer> BEFORE_A_TABLE = Set.of(SqlBaseLexer.FROM, SqlBaseLexer.JOIN, SqlBaseLexer.COMMA);
    private static final Set<Integer> STRINGS = Set.of(SqlBaseLexer.STRING_LITERAL, SqlBaseLexer.DOUBLEQUOTED_STRING);
    private static final Pattern OPTIONS = Pattern.compile("(?i)\\s*WITH\\s*\\(");

    private QuotedPaths() {}

    /** Call this just before the statement runs, because it looks at files that earlier statements may write. */
    public static Rewrite rewrite(Statement statement, SparkSession session) {
        ParserInterface parser = session.sessionState().sqlParser();
        String text = statement.text();
        List<Span> candidates = candidates(text);
        if (candidates.isEmpty() || parses(text, parser)) {
            return new Rewrite(statement, List.of());
        }

        Rewrite probe = new Rewrite(
                statement,
                candidates.stream()
                        .map(span -> new Edit(span, "`" + probeName(span) + "`"))
                        .toList());
        Set<String> relations = new HashSet<>();
        try {
            collectRelations(parser.parsePlan(probe.text()), relations);
        } catch (ParseException e) {
            throw new StatementException(probe, e);
        }
        return new Rewrite(
                statement,
                candidates.stream()
                        .filter(span -> relations.contains(probeName(span)))
                        .map(span -> edit(statement, span, table(statement, span, session)))
                        .toList());
    }

    private static Edit edit(Statement statement, Span literal, FileTable table) {
        if (table.options().isEmpty()) {
            return new Edit(literal, table.name());
        }
        // A table has one WITH clause, so the user's options join ours.
        String text = statement.text();
        Matcher own = OPTIONS.matcher(text).region(literal.end(), text.length());
        String opening = table.name() + " WITH (" + table.optionList();
        return own.lookingAt()
                ? new Edit(new Span(literal.start(), own.end()), opening + ", ")
                : new Edit(literal, opening + ")");
    }

    private static FileTable table(Statement statement, Span literal, SparkSession session) {
        SessionState state = session.sessionState();
        try {
            Literal path = (Literal) state.sqlParser().parseExpression(literal.of(statement.text()));
            return FileTable.of(path.value().toString(), state.newHadoopConf());
        } catch (ParseException | IOException e) {
            throw new StatementException(statement, literal, e);
        }
    }

    /** The single-quoted strings that follow FROM, JOIN or a comma, and any opening parentheses. */
    static List<Span> candidates(String sql) {
        SqlBaseLexer lexer =
                new SqlBaseLexer(new UpperCaseCharStream(CharStreams.fromString(Span.withoutSurrogates(sql))));
        lexer.removeErrorListeners();
        List<? extends Token> tokens = lexer.getAllTokens().stream()
                .filter(token -> token.getChannel() == Token.DEFAULT_CHANNEL)
                .toList();
        List<Span> candidates = new ArrayList<>();
        boolean tableMayFollow = false;
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            // Adjacent strings are one value, and a name cannot stand in for a part of it.
            boolean continued =
                    i + 1 < tokens.size() && STRINGS.contains(tokens.get(i + 1).getType());
            if (tableMayFollow && token.getType() == SqlBaseLexer.STRING_LITERAL && !continued) {
                candidates.add(new Span(token.getStartIndex(), token.getStopIndex() + 1));
            }
            if (token.getType() != SqlBaseLexer.LEFT_PAREN) {
                tableMayFollow = BEFORE_A_TABLE.contains(token.getType());
            }
        }
        return candidates;
    }

    private static String probeName(Span literal) {
        return "string at " + literal.start();
    }

    private static boolean parses(String sql, ParserInterface parser) {
        try {
            parser.parsePlan(sql);
            return true;
        } catch (ParseException e) {
            return false;
        }
    }

    /** Walks every field, because subqueries, WITH clauses and commands hold plans that are not their children. */
    private static void collectRelations(@Nullable Object value, Set<String> names) {
        if (value instanceof UnresolvedRelation relation) {
            names.add(String.join(".", list(relation.multipartIdentifier())));
        } else if (value instanceof scala.collection.Iterable<?> elements) {
            list(elements).forEach(element -> collectRelations(element, names));
        } else if (value instanceof Product product) {
            for (int i = 0; i < product.productArity(); i++) {
                collectRelations(product.productElement(i), names);
            }
        }
    }
}

package dev.bedroll.cli.files;

import com.univocity.parsers.common.TextParsingException;
import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import com.univocity.parsers.csv.UnescapedQuoteHandling;
import dev.bedroll.spark.bed.BadRowException;
import dev.bedroll.spark.bed.TextInput;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CoderResult;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** The rows of a CSV or TSV file. Its encoding, separator, title and header are found from its first lines. */
final class DelimitedFile implements Closeable {
    private static final int SNIFFED_BYTES = 1 << 16;
    private static final int MAX_COLUMNS = 20_000;
    /** A last line that we add. The parser takes an open quote at the end for closed, but then swallows this line. */
    private static final String END = "~the end of the file~";

    private static final String SEPARATORS = ",\t;|";
    private static final Pattern DECLARED_SEPARATOR = Pattern.compile("\"?sep=(.)\"?\\R");
    private static final Pattern DATA =
            Pattern.compile("[-+]?(\\d+[.,]?\\d*|\\.\\d+)([eE][-+]?\\d+)?|\\d{4}-\\d\\d-\\d\\d.*");

    final List<String> names;

    private final Path file;
    private final Reader text;
    private final CsvParser parser;
    private final boolean isOneColumn;
    private @Nullable String @Nullable [] pending;

    DelimitedFile(Path file, Configuration conf) throws IOException {
        this.file = file;
        InputStream bytes = new BufferedInputStream(TextInput.open(file, conf).bytes());
        byte[] head;
        try {
            bytes.mark(SNIFFED_BYTES);
            head = bytes.readNBytes(SNIFFED_BYTES);
            bytes.reset();
        } catch (IOException e) {
            bytes.close();
            throw new BadRowException(file, "near its start", TextInput.problem(e));
        }
        Charset charset = charsetOf(head);
        String sample = new String(head, charset);
        Matcher declared = DECLARED_SEPARATOR.matcher(sample);
        char separator = declared.lookingAt() ? declared.group(1).charAt(0) : separatorOf(sample);
        List<@Nullable String[]> rows = rowsOf(sample, separator);
        int width = commonestWidth(rows);
        isOneColumn = width <= 1;
        text = new InputStreamReader(
                new SequenceInputStream(
                        new CheckedInput(bytes), new ByteArrayInputStream(("\n" + END).getBytes(charset))),
                charset.newDecoder());
        parser = parser(separator);
        parser.beginParsing(new Newlines(text));
        @Nullable String[] first = nextRaw();
        for (int i = 0; first != null && i < rows.size() - 1 && isTitle(rows, i, width); i++) {
            first = nextRaw();
        }
        boolean isData = first != null && looksLikeData(first);
        pending = isData ? first : null;
        names = first == null ? List.of() : namesOf(first, isData);
    }

    private static Charset charsetOf(byte[] head) {
        CoderResult result = StandardCharsets.UTF_8
                .newDecoder()
                .decode(ByteBuffer.wrap(head), CharBuffer.allocate(head.length), head.length < SNIFFED_BYTES);
        return result.isError() ? Charset.forName("windows-1252") : StandardCharsets.UTF_8;
    }

    private static CsvParser parser(char separator) {
        CsvParserSettings settings = new CsvParserSettings();
        settings.getFormat().setDelimiter(separator);
        settings.getFormat().setLineSeparator("\n");
        settings.setCommentProcessingEnabled(false);
        settings.setReadInputOnSeparateThread(false);
        settings.setEmptyValue("");
        settings.setMaxColumns(MAX_COLUMNS);
        settings.setMaxCharsPerColumn(-1);
        settings.setErrorContentLength(0);
        settings.setUnescapedQuoteHandling(UnescapedQuoteHandling.RAISE_ERROR);
        return new CsvParser(settings);
    }

    /** The rows that are not blank, up to the first that does not parse. */
    private static List<@Nullable String[]> rowsOf(String sample, char separator) {
        List<@Nullable String[]> rows = new ArrayList<>();
        CsvParser parser = parser(separator);
        try {
            parser.iterate(new Newlines(new StringReader(sample))).forEach(rows::add);
        } catch (TextParsingException wrongSeparatorOrCutSample) {
            parser.stopParsing();
        }
        rows.removeIf(row -> filled(row) == 0);
        return rows;
    }

    /** The one that cuts the most rows into the same number of fields, and then into the most. */
    private static char separatorOf(String sample) {
        char best = SEPARATORS.charAt(0);
        double bestScore = 0;
        for (int i = 0; i < SEPARATORS.length(); i++) {
            List<@Nullable String[]> rows = rowsOf(sample, SEPARATORS.charAt(i));
            int width = commonestWidth(rows);
            long agreeing = rows.stream().filter(row -> row.length == width).count();
            double score = width > 1 && 2 * agreeing >= rows.size() ? (double) agreeing - 1.0 / width : 0;
            if (score > bestScore) {
                best = SEPARATORS.charAt(i);
                bestScore = score;
            }
        }
        return best;
    }

    private static int commonestWidth(List<@Nullable String[]> rows) {
        return rows.stream()
                .collect(Collectors.groupingBy(row -> row.length, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.<Integer, Long>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    /** A spreadsheet pads a title to the table's width. It is followed by a header, which data is not. */
    private static boolean isTitle(List<@Nullable String[]> rows, int index, int width) {
        Predicate<@Nullable String[]> isNarrow =
                row -> row.length < width || (width > 1 && filled(row) < Math.max(2, width / 2));
        return isNarrow.test(rows.get(index))
                && rows.stream()
                        .skip(index)
                        .filter(isNarrow.negate())
                        .findFirst()
                        .filter(row -> !looksLikeData(row))
                        .isPresent();
    }

    private static boolean looksLikeData(@Nullable String[] row) {
        return Arrays.stream(row)
                .anyMatch(cell -> cell != null && DATA.matcher(cell).matches());
    }

    private static long filled(@Nullable String[] row) {
        return Arrays.stream(row)
                .filter(cell -> cell != null && !cell.isEmpty())
                .count();
    }

    private static List<String> namesOf(@Nullable String[] first, boolean isData) {
        List<String> names = new ArrayList<>();
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < first.length; i++) {
            String cell = first[i];
            String name = isData || cell == null || cell.isBlank() ? "column" + (i + 1) : cell;
            while (!taken.add(name)) {
                name += "_" + (i + 1);
            }
            names.add(name);
        }
        return names;
    }

    /** The next row, with a cell for each name, or null at the end. An empty cell is null unless it is quoted. */
    @Nullable
    String @Nullable [] next() {
        @Nullable String[] row = pending == null ? nextRaw() : pending;
        pending = null;
        if (row != null && row.length != names.size()) {
            if (row.length < names.size() || filled(Arrays.copyOfRange(row, names.size(), row.length)) > 0) {
                throw bad("the row has " + row.length + " columns and the table " + names.size());
            }
            return Arrays.copyOf(row, names.size());
        }
        return row;
    }

    private @Nullable String @Nullable [] nextRaw() {
        try {
            @Nullable String[] row;
            do {
                row = parser.parseNext();
            } while (row != null && filled(row) == 0 && !(isOneColumn && "".equals(row[0])));
            String last = row == null ? null : row[row.length - 1];
            if (last != null && last.endsWith(END) && !last.equals(END)) {
                throw bad("a quote is misplaced or never closed");
            }
            return END.equals(last) ? null : row;
        } catch (TextParsingException e) {
            throw new BadRowException(
                    file,
                    "line " + (e.getLineIndex() + 1),
                    CheckedInput.problem(e, "a quote is misplaced or never closed"));
        }
    }

    /** An error in the row that was read last. */
    BadRowException bad(String cause) {
        return new BadRowException(file, "line " + parser.getContext().currentLine(), cause);
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}

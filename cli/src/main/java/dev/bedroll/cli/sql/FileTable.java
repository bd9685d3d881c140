package dev.bedroll.cli.sql;

import static java.util.stream.Collectors.joining;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.GlobFilter;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/** A file, a folder or a glob as a table in Spark's own syntax. */
record FileTable(String source, String glob, Map<String, String> options) {
    private static final Pattern URI = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/.*", Pattern.DOTALL);
    private static final Pattern GLOB_CHARACTER = Pattern.compile("[\\\\*?\\[\\]{}]");

    /** Hadoop takes two stars for one, so we turn them into a search of the folder before them. */
    private static final Pattern ANY_DEPTH = Pattern.compile("(?s)(.*?)/\\*\\*(?:/([^/]+))?");

    /** A name that exists is taken as it is, even if it looks like a glob. */
    static FileTable of(String written, Configuration conf) throws IOException {
        if (written.isEmpty()) {
            throw new FileNotFoundException("a table's path is empty");
        }
        Path path = new Path(absolute(written, UnaryOperator.identity()));
        FileSystem files = path.getFileSystem(conf);
        boolean exists = files.exists(path);
        String glob = exists ? escape(path.toString()) : new Path(absolute(written, FileTable::escape)).toString();
        Map<String, String> options = new TreeMap<>();
        String names = "*";
        Matcher deep = ANY_DEPTH.matcher(glob);
        boolean isDeep = deep.matches();
        if (isDeep) {
            glob = deep.group(1) + "/";
            names = Objects.requireNonNullElse(deep.group(2), names);
            options.put("pathGlobFilter", names);
        }
        if (glob.contains("**")) {
            throw new IOException("** must be the last folder of a glob, as in 'data/**/*.csv'");
        }
        FileStatus[] matches = exists ? new FileStatus[] {files.getFileStatus(path)} : files.globStatus(new Path(glob));
        if (matches == null || matches.length == 0) {
            throw new FileNotFoundException("no file or folder matches '" + written + "'");
        }
        Listing listing = new Listing(files, matches, new GlobFilter(names));
        List<Path> paths = listing.paths();
        if (paths.isEmpty()) {
            throw new FileNotFoundException(
                    "there are no data files in '" + written + "' (names that begin with '.' or '_' are skipped)");
        }
        FileFormat format = FileFormat.of(paths, files);
        if (paths.size() > 1 && (format == FileFormat.PARQUET || format == FileFormat.ORC)) {
            options.put("mergeSchema", "true");
        }
        if (isDeep || listing.needsRecursion()) {
            options.put("recursiveFileLookup", "true");
            return new FileTable(format.source(), glob, options);
        }
        List<String> text = listing.textPartitions();
        if (text.isEmpty()) {
            return new FileTable(format.source(), glob, options);
        }
        options.put(TextPartitions.SOURCE, format.source());
        options.put(TextPartitions.PATH, glob);
        options.put(TextPartitions.COLUMNS, String.join("/", text));
        return new FileTable(TextPartitions.class.getName(), glob, options);
    }

    /** Hadoop would take a relative path's colon for the end of a scheme. */
    private static String absolute(String path, UnaryOperator<String> spellFolder) {
        if (path.startsWith("/") || URI.matcher(path).matches()) {
            return path;
        }
        return path.startsWith("~/")
                ? spellFolder.apply(System.getProperty("user.home")) + path.substring(1)
                : spellFolder.apply(System.getProperty("user.dir")) + "/" + path;
    }

    private static String escape(String name) {
        return GLOB_CHARACTER.matcher(name).replaceAll("\\\\$0");
    }

    String name() {
        return " `" + source + "`." + QuotingUtils.quoteIdentifier(glob);
    }

    /** What goes between the parentheses after WITH. */
    String optionList() {
        return options.entrySet().stream()
                .map(option -> option.getKey() + " = '"
                        + option.getValue().replace("\\", "\\\\").replace("'", "\\'") + "'")
                .collect(joining(", "));
    }
}

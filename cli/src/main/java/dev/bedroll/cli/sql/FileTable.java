package dev.bedroll.cli.sql;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.catalyst.util.QuotingUtils;

/** Writes a file, a folder or a glob as a table in Spark's own syntax. */
final class FileTable {
    private static final Pattern URI = Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]*:/.*", Pattern.DOTALL);
    private static final Pattern GLOB_CHARACTER = Pattern.compile("[\\\\*?\\[\\]{}]");

    private FileTable() {}

    /** A name that exists is taken as it is, even if it looks like a glob. */
    static String reference(String written, Configuration conf) throws IOException {
        if (written.isEmpty()) {
            throw new FileNotFoundException("a table's path is empty");
        }
        Path path = new Path(absolute(written));
        FileSystem files = path.getFileSystem(conf);
        boolean exists = files.exists(path);
        FileStatus[] matches = exists ? new FileStatus[] {files.getFileStatus(path)} : files.globStatus(path);
        if (matches == null || matches.length == 0) {
            throw new FileNotFoundException("no file or folder matches '" + written + "'");
        }
        Optional<Path> sample = firstFile(files, matches);
        if (sample.isEmpty()) {
            throw new FileNotFoundException("there are no data files in '" + written + "'");
        }
        String glob = exists ? GLOB_CHARACTER.matcher(path.toString()).replaceAll("\\\\$0") : path.toString();
        return FileFormat.of(sample.get().getName()).reference(QuotingUtils.quoteIdentifier(glob));
    }

    /** Hadoop would take a relative path's colon for the end of a scheme. */
    private static String absolute(String path) {
        if (path.startsWith("/") || URI.matcher(path).matches()) {
            return path;
        }
        return path.startsWith("~/")
                ? System.getProperty("user.home") + path.substring(1)
                : System.getProperty("user.dir") + "/" + path;
    }

    private static Optional<Path> firstFile(FileSystem files, FileStatus[] entries) throws IOException {
        Arrays.sort(entries);
        for (FileStatus entry : entries) {
            Path path = entry.getPath();
            if (entry.isFile() && !isHidden(path)) {
                return Optional.of(path);
            }
            if (entry.isDirectory()) {
                Optional<Path> inside = firstFile(files, files.listStatus(path, child -> !isHidden(child)));
                if (inside.isPresent()) {
                    return inside;
                }
            }
        }
        return Optional.empty();
    }

    /** Whether Spark skips it, as it does {@code _SUCCESS}. */
    private static boolean isHidden(Path path) {
        String name = path.getName();
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }
}

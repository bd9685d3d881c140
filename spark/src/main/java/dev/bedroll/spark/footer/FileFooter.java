package dev.bedroll.spark.footer;

import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileStatus;

/** The footer of one file, as one session sees it. */
public final class FileFooter {
    private final FileStatus file;
    private final Footer footer;
    private final boolean caseSensitive;

    FileFooter(FileStatus file, Footer footer, boolean caseSensitive) {
        this.file = file;
        this.footer = footer;
        this.caseSensitive = caseSensitive;
    }

    public FileStatus file() {
        return file;
    }

    public List<RowGroup> rowGroups() {
        return footer.rowGroups();
    }

    public long rows() {
        return rowGroups().stream().mapToLong(RowGroup::rows).sum();
    }

    /** Empty if the file has no such field, or several. The empty path is the whole row. */
    public Optional<Field> field(List<String> path) {
        return footer.schema().root().find(path, caseSensitive);
    }

    Footer shared() {
        return footer;
    }
}

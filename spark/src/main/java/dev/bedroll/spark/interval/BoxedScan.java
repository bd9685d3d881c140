package dev.bedroll.spark.interval;

import static dev.bedroll.spark.catalyst.Scala.list;

import dev.bedroll.spark.catalyst.Expressions;
import dev.bedroll.spark.catalyst.FileTasks;
import dev.bedroll.spark.footer.ParquetFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FileSourceMetadataAttribute;
import org.apache.spark.sql.catalyst.expressions.MetadataAttribute;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;

/**
 * The Parquet scan under one side of a join, with the {@link Box} of every row group of every file.
 *
 * @param start the stored column that is the side's start, if one is; likewise {@code end}
 * @param complete false if some footer was unreadable, so that there are rows in no box
 */
record BoxedScan(
        FileSourceScanExec scan,
        ParquetFiles files,
        Optional<Attribute> start,
        Optional<Attribute> end,
        List<Group> groups,
        boolean complete) {
    /** Proof needs every footer, which beyond this many files takes too long. */
    private static final int MAX_FILES = 1024;

    /** A row group, with the position that gives it to a split. */
    record Group(String file, long midpoint, Box box) {}

    static Optional<BoxedScan> under(PackIntervalsExec side) {
        List<Expression> range = new ArrayList<>(List.of(side.start.child(), side.end.child()));
        range.addAll(list(side.keys));
        SparkPlan plan = side.child();
        while ((plan instanceof ProjectExec || plan instanceof FilterExec)
                && plan.expressions().forall(Expression::deterministic)) {
            if (plan instanceof ProjectExec project) {
                range.replaceAll(expression -> Expressions.inline(expression, project.projectList()));
            }
            plan = plan.children().head();
        }
        if (!(plan instanceof FileSourceScanExec scan)) {
            return Optional.empty();
        }
        List<Optional<Attribute>> columns =
                range.stream().map(expression -> storedColumn(expression, scan)).toList();
        return ParquetFiles.of(scan)
                .filter(files -> files.files().size() <= MAX_FILES)
                .map(files -> {
                    List<Optional<List<Group>>> byFile = files.footers(footer -> footer.rowGroups().stream()
                            .map(group -> new Group(
                                    FileTasks.nameOf(footer.file()),
                                    group.midpoint(),
                                    Box.of(
                                            footer,
                                            group,
                                            columns.subList(2, columns.size()),
                                            columns.get(0),
                                            columns.get(1))))
                            .toList());
                    return new BoxedScan(
                            scan,
                            files,
                            columns.get(0),
                            columns.get(1),
                            byFile.stream()
                                    .flatMap(Optional::stream)
                                    .flatMap(List::stream)
                                    .toList(),
                            byFile.stream().allMatch(Optional::isPresent));
                });
    }

    private static Optional<Attribute> storedColumn(Expression expression, FileSourceScanExec scan) {
        if (expression instanceof Cast cast
                && cast.child().dataType() instanceof IntegerType
                && cast.dataType() instanceof LongType) {
            return storedColumn(cast.child(), scan);
        }
        return expression instanceof Attribute column
                        && scan.requiredSchema().getFieldIndex(column.name()).isDefined()
                        && !MetadataAttribute.isValid(column.metadata())
                        && !column.metadata().contains(FileSourceMetadataAttribute.FILE_SOURCE_METADATA_COL_ATTR_KEY())
                ? Optional.of(column)
                : Optional.empty();
    }

    long first() {
        return groups.stream().mapToLong(group -> group.box().first()).min().orElse(Long.MAX_VALUE);
    }

    long last() {
        return groups.stream().mapToLong(group -> group.box().last()).max().orElse(Long.MIN_VALUE);
    }
}

package dev.bedroll.spark.catalyst;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.paths.SparkPath;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.ListingPartition;
import org.apache.spark.sql.execution.PartitionedFileUtil;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import scala.collection.immutable.Seq;

/** The tasks of a file scan, each a list of byte ranges of files. */
public final class FileTasks {
    private FileTasks() {}

    /** Whether nothing relies on how the scan divides its files. */
    public static boolean areFree(FileSourceScanExec scan) {
        return !scan.bucketedScan() && scan.outputPartitioning() instanceof UnknownPartitioning;
    }

    /** Whether a damaged part of a file loses the rest of its range, so that other ranges would give other rows. */
    public static boolean skipsCorruptFiles(FileSourceScanExec scan) {
        return new FileSourceOptions(scan.relation().options()).ignoreCorruptFiles();
    }

    /** The tasks that Spark would make before dynamic pruning. Asking the scan's RDD would run its subqueries. */
    public static List<List<PartitionedFile>> planned(FileSourceScanExec scan) {
        HadoopFsRelation relation = scan.relation();
        long limit = FilePartition.maxSplitBytes(relation.sparkSession(), scan.selectedPartitions());
        List<PartitionedFile> ranges = new ArrayList<>();
        for (ListingPartition partition :
                list(scan.selectedPartitions().filePartitionIterator().toList())) {
            for (FileStatusWithMetadata file : list(partition.files().toList())) {
                boolean splits =
                        relation.fileFormat().isSplitable(relation.sparkSession(), relation.options(), file.getPath());
                ranges.addAll(
                        list(PartitionedFileUtil.splitFiles(file, file.getPath(), splits, limit, partition.values())));
            }
        }
        ranges.sort(Comparator.comparingLong(PartitionedFile::length).reversed());
        return of(FilePartition.getFilePartitions(relation.sparkSession(), seq(ranges), limit));
    }

    static List<List<PartitionedFile>> of(Seq<FilePartition> partitions) {
        return list(partitions).stream()
                .map(partition -> List.of(partition.files()))
                .toList();
    }

    /** Another range of the same file. A Parquet row group is read by the range that holds its midpoint. */
    public static PartitionedFile range(PartitionedFile file, long start, long end) {
        return new PartitionedFile(
                file.partitionValues(),
                file.filePath(),
                start,
                end - start,
                file.locations(),
                file.modificationTime(),
                file.fileSize(),
                file.otherConstantMetadataColumnValues());
    }

    /** How {@link PartitionedFile#urlEncodedPath} spells {@code file}. */
    public static String nameOf(FileStatus file) {
        return SparkPath.fromFileStatus(file).urlEncoded();
    }

    /** Whether the results of {@code operator} depend on which rows share a partition, or a range of a file. */
    public static boolean seesPartitions(SparkPlan operator) {
        return operator instanceof SampleExec
                || (operator instanceof FileSourceScanExec scan
                        && scan.fileConstantMetadataColumns()
                                .exists(column -> column.name().contains("file_block")))
                || operator.expressions()
                        .exists(root -> !root.deterministic()
                                && Trees.exists(
                                        root,
                                        node -> !node.deterministic()
                                                && node.children().forall(Expression::deterministic)
                                                && !(node instanceof InputFileName)));
    }
}

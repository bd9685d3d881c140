package dev.bedroll.spark.source;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.optional;
import static dev.bedroll.spark.catalyst.Scala.seq;

import dev.bedroll.spark.catalyst.Trees;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.ListingPartition;
import org.apache.spark.sql.execution.PartitionedFileUtil;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.DataSourceStrategy$;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;

/** The scan of a V1 file table. Its ranges and tasks are changed as it runs, so that they follow dynamic pruning. */
final class FileScanPlan extends ScanPlan {
    private final FileSourceScanExec scan;

    FileScanPlan(SparkPlan operator, FileSourceScanExec scan, Source source) {
        super(operator, source);
        this.scan = scan;
    }

    @Override
    public List<List<String>> leaves() {
        return LeafPaths.of(scan.requiredSchema()).toList();
    }

    @Override
    boolean isBucketed() {
        return scan.bucketedScan();
    }

    @Override
    public Optional<ScanPlan> whereMayHold(Expression condition) {
        return (source() instanceof DeltaSource delta ? delta.whereMayHold(condition) : Optional.<FileIndex>empty())
                .map(index -> reading(index, scan.relation().fileFormat()))
                .map(reader -> new FileScanPlan(
                        refined(reader, refinements.with(List.of(condition))), reader, Source.of(reader)));
    }

    @Override
    public int fileCount() {
        return (int) scan.selectedPartitions().totalNumberOfFiles();
    }

    @Override
    public Optional<ScanPlan> listedOnce() {
        List<Expression> filters = list(scan.dataFilters());
        return source() instanceof DeltaSource && filters.removeIf(DeltaSource::testsDeletion)
                ? ScanPlan.of(Trees.<SparkPlan>with(scan, "dataFilters", seq(filters)))
                : Optional.empty();
    }

    /** Not on Delta, whose format cannot be given filters that the plan does not print. */
    @Override
    public ScanPlan filtered(List<Expression> conditions) {
        Refinements further = refinements.with(conditions);
        if (source() instanceof DeltaSource || further.conditions().equals(refinements.conditions())) {
            return this;
        }
        List<Filter> filters = further.conditions().stream()
                .flatMap(condition -> optional(DataSourceStrategy$.MODULE$.translateFilter(condition, true)).stream())
                .toList();
        FileSourceScanExec reader = reading(scan.relation().location(), new FilteredParquetFormat(filters));
        return new FileScanPlan(refined(reader, further), reader, source());
    }

    @Override
    public Optional<ParquetScan> parquet() {
        return source() instanceof ParquetSource parquet
                ? Optional.of(new ParquetScan(scan, parquet, relation -> {
                    SparkPlan reader = Trees.<SparkPlan>with(scan, "relation", relation);
                    return operator() instanceof ResplitScanExec ? Trees.withChild(operator(), reader) : reader;
                }))
                : Optional.empty();
    }

    private FileSourceScanExec reading(FileIndex index, FileFormat format) {
        HadoopFsRelation relation =
                FileSource.with(scan.relation(), index, scan.relation().dataSchema(), format);
        return (FileSourceScanExec) Trees.<SparkPlan>with(scan, "relation", relation);
    }

    @Override
    public ScanPlan keeping(Set<RowGroupId> kept, List<RowGroupId> all) {
        Map<String, NavigableMap<Long, Boolean>> wanted = new HashMap<>();
        all.forEach(group -> wanted.computeIfAbsent(group.file(), file -> new TreeMap<>())
                .put(group.midpoint(), kept.contains(group)));
        return kept.containsAll(all)
                ? this
                : new FileScanPlan(
                        refined(scan, new Refinements(refinements.conditions(), wanted, refinements.divider())),
                        scan,
                        source());
    }

    @Override
    SparkPlan readerOf(Refinements.Divider divider) {
        return scan;
    }

    /** Asking the scan's RDD would run its subqueries. */
    @Override
    List<List<PartitionedFile>> planTasks() {
        HadoopFsRelation relation = scan.relation();
        long limit = FilePartition.maxSplitBytes(relation.sparkSession(), scan.selectedPartitions());
        List<PartitionedFile> ranges = new ArrayList<>();
        for (ListingPartition partition : list(scan.selectedPartitions().filePartitionIterator())) {
            for (FileStatusWithMetadata file : list(partition.files())) {
                boolean splits = file.getLen() > limit
                        && relation.fileFormat()
                                .isSplitable(relation.sparkSession(), relation.options(), file.getPath());
                ranges.addAll(
                        list(PartitionedFileUtil.splitFiles(file, file.getPath(), splits, limit, partition.values())));
            }
        }
        ranges.sort(Comparator.comparingLong(PartitionedFile::length).reversed());
        return refinements.apply(ResplitScanExec.tasksOf(
                list(FilePartition.getFilePartitions(relation.sparkSession(), seq(ranges), limit))));
    }
}

package dev.bedroll.spark.source;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.optional;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.decision.Decisions;
import dev.bedroll.spark.plan.Chain;
import dev.bedroll.spark.plan.Expressions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InputFileName;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;

/**
 * The one description of a physical scan: its leaves, files, row groups and tasks. Rules refine it in turn, and the
 * refinements always apply in that order.
 */
public abstract class ScanPlan {
    /** Dividing thousands of files takes long enough that it should be done once. */
    private static final TreeNodeTag<Integer> TASK_COUNT = new TreeNodeTag<>("bedroll.taskCount");

    /** A row group, by the position that gives it to a range. See {@link FileFooter#name}. */
    public record RowGroupId(String file, long midpoint) {}

    private final SparkPlan operator;
    private final Source source;
    final Refinements refinements;

    ScanPlan(SparkPlan operator, Source source) {
        this.operator = operator;
        this.source = source;
        this.refinements = operator instanceof ResplitScanExec refined ? refined.refinements : Refinements.NONE;
    }

    /**
     * Gives nothing unless {@code operator} scans V1 files or Iceberg, as Spark planned it or as a rule has refined it.
     */
    public static Optional<ScanPlan> of(SparkPlan operator) {
        SparkPlan reader = operator instanceof ResplitScanExec refined ? refined.child() : operator;
        if (reader instanceof FileSourceScanExec scan) {
            return Optional.of(new FileScanPlan(operator, scan, Source.of(scan)));
        }
        return reader instanceof BatchScanExec scan
                        && IcebergSource.of(scan.table(), scan.scan()) instanceof IcebergSource source
                        && source.scan.isPresent()
                ? Optional.of(new IcebergScanPlan(operator, scan, source))
                : Optional.empty();
    }

    /** Whether the results of {@code plan} depend on which rows share a partition, or a range of a file. */
    public static boolean seesPartitions(SparkPlan plan) {
        Chain<SparkPlan> chain = Chain.of(plan);
        return chain.links().stream().anyMatch(ScanPlan::countsOnPartitions)
                || countsOnPartitions(chain.base())
                || usesRanges(plan, chain)
                || (!(chain.base() instanceof ResplitScanExec)
                        && chain.base().children().exists(ScanPlan::seesPartitions));
    }

    /** Delta has the scan give all of {@code _metadata}, of which it uses only the row's index. */
    private static boolean usesRanges(SparkPlan top, Chain<SparkPlan> chain) {
        SparkPlan reader = chain.base() instanceof ResplitScanExec refined ? refined.child() : chain.base();
        if (!(reader instanceof FileSourceScanExec scan)
                || scan.fileConstantMetadataColumns().isEmpty()) {
            return false;
        }
        List<Expression> used = chain.filters();
        list(top.output()).forEach(column -> used.add(chain.inline(column)));
        AttributeSet read = Expressions.references(used);
        return scan.fileConstantMetadataColumns()
                .exists(column -> column.name().contains("file_block") && read.contains(column));
    }

    private static boolean countsOnPartitions(SparkPlan operator) {
        return operator instanceof SampleExec
                || operator.expressions()
                        .exists(root -> !root.deterministic()
                                && Trees.exists(
                                        root,
                                        node -> !node.deterministic()
                                                && node.children().forall(Expression::deterministic)
                                                && !(node instanceof InputFileName)));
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

    /** The operator that runs this scan. */
    public final SparkPlan operator() {
        return operator;
    }

    public final Source source() {
        return source;
    }

    /** For a decision. */
    public final String subject() {
        return "the scan of " + source.name();
    }

    public abstract List<List<String>> leaves();

    /** Why the scan must keep its files, its row groups and its tasks, if it must. */
    public final Optional<String> refusesRefinement() {
        return operator.outputPartitioning() instanceof UnknownPartitioning && !isBucketed()
                ? source.refusesOtherRanges()
                : Optional.of("its partitions are fixed");
    }

    boolean isBucketed() {
        return false;
    }

    /**
     * The scan without the files in which, by its table's own metadata, no row passes {@code condition}. That is never
     * printed. Only for a source that {@link Source#skipsFiles}; it may still give nothing.
     */
    public abstract Optional<ScanPlan> whereMayHold(Expression condition);

    public abstract int fileCount();

    /** The scan without the filters that would only make its table list the same files again, if it has such. */
    public Optional<ScanPlan> listedOnce() {
        return Optional.empty();
    }

    /** The scan, free to leave out pages whose rows fail {@code conditions}. They are never printed. */
    public ScanPlan filtered(List<Expression> conditions) {
        return this;
    }

    /**
     * The scan, free to leave out those of {@code all}, which are all the row groups of some files, that are not {@code
     * kept}.
     */
    public ScanPlan keeping(Set<RowGroupId> kept, List<RowGroupId> all) {
        return this;
    }

    /** Nothing unless Spark's own Parquet reader is to do the scan. */
    public Optional<ParquetScan> parquet() {
        return Optional.empty();
    }

    /** The tasks before dynamic pruning. */
    public final List<List<PartitionedFile>> tasks() {
        List<List<PartitionedFile>> tasks = planTasks();
        operator.setTagValue(TASK_COUNT, tasks.size());
        return tasks;
    }

    abstract List<List<PartitionedFile>> planTasks();

    public int taskCount() {
        return isBucketed()
                ? operator.outputPartitioning().numPartitions()
                : optional(operator.getTagValue(TASK_COUNT)).orElseGet(() -> tasks().size());
    }

    /**
     * The operator that runs the scan with other tasks, of which {@code divider} makes {@code count} out of {@link
     * #tasks}.
     */
    public final SparkPlan divided(Refinements.Divider divider, int count) {
        SparkPlan divided =
                refined(readerOf(divider), new Refinements(refinements.conditions(), refinements.wanted(), divider));
        divided.setTagValue(TASK_COUNT, count);
        return divided;
    }

    /** Spark's own operator, ready for the tasks of {@code divider}. */
    abstract SparkPlan readerOf(Refinements.Divider divider);

    final SparkPlan refined(SparkPlan reader, Refinements further) {
        SparkPlan refined = new ResplitScanExec(further, reader);
        if (operator instanceof ResplitScanExec) {
            Decisions.record(refined, Decisions.on(operator));
        }
        return refined;
    }
}

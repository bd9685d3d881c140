package dev.bedroll.spark.source;

import static dev.bedroll.spark.catalyst.Scala.seq;
import static dev.bedroll.spark.catalyst.Scala.seqOf;
import static java.util.stream.Collectors.toSet;

import dev.bedroll.spark.catalyst.RangeReader;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.spark.plan.Expressions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet;
import org.apache.spark.sql.catalyst.expressions.ExpressionSet$;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/**
 * A version of a Delta table. Delta hands Spark's Parquet reader the physical names or ids, and applies deletion
 * vectors by each row's position in its file. So neither fewer leaves nor other ranges change what it gives.
 *
 * <p>Delta's optimizer rule <em>prepares</em> a scan: it pins a version and lists the files. Listing them for any other
 * filters costs a Spark job.
 */
final class DeltaSource extends ParquetSource {
    private static final String PACKAGE = "org.apache.spark.sql.delta.";
    private static final String PREPARED = PACKAGE + "stats.PreparedDeltaFileIndex";
    private static final String UNPREPARED = PACKAGE + "files.TahoeLogFileIndex";

    private static final String IS_DELETED = "__delta_internal_is_row_deleted";

    private static final String COUNTED_ROW_INDEX = "__delta_internal_row_index";
    private static final LastAnswers<List<Expression>, List<ListedFile>> LISTINGS = new LastAnswers<>();

    private final Foreign format;
    private final Optional<Foreign> prepared;

    private DeltaSource(String name, FileSet files, Foreign format, Optional<Foreign> prepared) {
        super(name, files);
        this.format = format;
        this.prepared = prepared;
    }

    /** Not the other indexes, with which Delta reads a change feed or the files that it is about to rewrite. */
    static boolean reads(Object format, FileIndex index) {
        FileIndex own = FewerFiles.unwrap(index);
        return Foreign.is(format, PACKAGE + "DeltaParquetFileFormat")
                && (Foreign.is(own, PREPARED) || Foreign.is(own, UNPREPARED));
    }

    static Source of(String name, FileSet files, Foreign format) {
        FileIndex index = FewerFiles.unwrap(files.index());
        return Library.DELTA.source(
                name, () -> format.type("io.delta.package").call("VERSION").as(String.class), () -> {
                    Optional<Foreign> prepared = Optional.of(index)
                            .filter(own -> Foreign.is(own, PREPARED))
                            .map(own -> new Foreign(own).call("preparedScan"));
                    FileSet listed = files.listedBy(() -> prepared.isPresent()
                            ? FileSet.listAll(files.index(), List.of(), filtersOf(prepared.get()))
                            : list(index, FileSet.onPartitions(index, files.filters())));
                    return new DeltaSource(name, listed, format, prepared);
                });
    }

    /** Runs Delta's rule now, in case that its extension was loaded after Bedroll. It does nothing the second time. */
    static LogicalPlan prepare(LogicalPlan plan) {
        boolean waits = Trees.nodesWithSubqueries(plan).stream()
                .anyMatch(node -> node instanceof LogicalRelation v1
                        && v1.relation() instanceof HadoopFsRelation relation
                        && Foreign.is(relation.location(), UNPREPARED)
                        && Source.of(node, List.of()) instanceof DeltaSource);
        if (!waits) {
            return plan;
        }
        return Scala.list(SparkSession.active().sessionState().optimizer().batches()).stream()
                .flatMap(batch -> Scala.list(batch.rules()).stream())
                .filter(rule -> Foreign.is(rule, PACKAGE + "stats.PrepareDeltaScan"))
                .findFirst()
                .map(rule -> rule.apply(plan))
                .orElse(plan);
    }

    private static List<Expression> filtersOf(Foreign prepared) {
        return Scala.list(prepared.call("allFilters").as(ExpressionSet.class));
    }

    private static List<ListedFile> list(FileIndex index, List<Expression> filters) {
        return LISTINGS.of(index, filters, () -> FileSet.listAll(index, List.of(), filters));
    }

    @Override
    Optional<Naming> naming() {
        return Foreign.attempt(() -> Naming.mapped(files.stored(), stored(files.stored())));
    }

    /** The choice of a leaf is not worth a job. */
    @Override
    public double leafCost(List<String> path, DataType type) {
        return prepared.isPresent() ? super.leafCost(path, type) : UNKNOWN.leafCost(path, type);
    }

    @Override
    Optional<String> refusesOtherReader(StructType required) {
        List<String> columns = List.of(required.fieldNames());
        boolean countsRows = columns.contains(COUNTED_ROW_INDEX)
                || (columns.contains(IS_DELETED)
                        && !columns.contains(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME()));
        if (countsRows) {
            return Optional.of("Delta counts the rows of each file itself");
        }
        return Foreign.attempt(() -> List.of(stored(required), stored(List.of()), deletionKey()))
                        .isPresent()
                ? super.refusesOtherReader(required)
                : Optional.of("this Delta's format is not understood");
    }

    @Override
    ParquetRequest translate(ParquetRequest request, Function<StructType, RangeReader> ownReader) {
        StructType required = request.required();
        int marks = List.of(required.fieldNames()).indexOf(IS_DELETED);
        return new ParquetRequest(
                stored(required),
                request.partitions(),
                stored(request.filters()),
                marks < 0
                        ? null
                        : new ParquetRequest.Deletions(
                                marks,
                                deletionKey(),
                                ownReader.apply(new StructType()
                                        .add(required.apply(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME()))
                                        .add(required.apply(marks)))));
    }

    private StructType stored(StructType schema) {
        return format.call("prepareSchemaForRead", schema).as(StructType.class);
    }

    private List<Filter> stored(List<Filter> filters) {
        return format.call("prepareFiltersForRead", seq(filters)).elements().stream()
                .map(filter -> filter.as(Filter.class))
                .toList();
    }

    /** Under which a file that has a deletion vector names it. */
    private String deletionKey() {
        return format.call("FILE_ROW_INDEX_FILTER_ID_ENCODED").as(String.class);
    }

    static boolean testsDeletion(Expression filter) {
        return filter.references().exists(column -> column.name().equals(IS_DELETED));
    }

    /**
     * Delta lists the files again unless it is asked with one of two sets of filters. One must be the scan's, under
     * their new types. To look for deletion vectors it asks with TRUE, so that is the other if no file was left out.
     */
    @Override
    FileIndex indexToNarrow(UnaryOperator<Expression> rebind) {
        return prepared.flatMap(scan -> Foreign.attempt(() -> {
                    ExpressionSet filters = ExpressionSet$.MODULE$.apply(
                            seq(filtersOf(scan).stream().map(rebind).toList()));
                    Object other = scan.call("filtersUsedForSkipping").value();
                    if (hasEveryFile(scan)) {
                        other = ExpressionSet$.MODULE$.apply(seqOf(Literal.TrueLiteral()));
                    }
                    Foreign rebound = scan.copy(
                            Map.of("allFilters", Optional.of(filters), "filtersUsedForSkipping", Optional.of(other)));
                    return new Foreign(files.index())
                            .copy(Map.of("preparedScan", Optional.of(rebound.value())))
                            .as(FileIndex.class);
                }))
                .orElse(files.index());
    }

    private static boolean hasEveryFile(Foreign prepared) {
        int listed = prepared.call("files").elements().size();
        return prepared.call("total").call("files").elements().stream().anyMatch(all -> all.as(Long.class) == listed);
    }

    /** The log's count if Delta kept it, or else the footers' less the deleted rows. */
    @Override
    public Optional<Long> rows() {
        if (prepared.isEmpty() || files.index() instanceof FewerFiles) {
            return super.rows();
        }
        Foreign scan = prepared.get();
        return scan.call("scanned").call("logicalRows").elements().stream()
                .findFirst()
                .map(counted -> counted.as(Long.class))
                .or(() -> super.rows()
                        .map(stored -> Math.max(
                                0,
                                stored
                                        - scan.call("files").elements().stream()
                                                .mapToLong(file -> file.call("numDeletedRecords")
                                                        .as(Long.class))
                                                .sum())));
    }

    @Override
    public Optional<String> refusesOtherRanges() {
        return format.call("optimizationsEnabled").as(Boolean.class)
                ? super.refusesOtherRanges()
                : Optional.of("its format says that files cannot be split");
    }

    /** A scan that is not prepared may yet read a later version. */
    @Override
    public Optional<Proof> proof(int maxFiles) {
        return prepared.flatMap(pinned -> super.proof(maxFiles));
    }

    /** The footers of a few files are quicker to read than the log. */
    @Override
    public boolean skipsFiles() {
        return !(files.index() instanceof FewerFiles)
                && prepared.filter(scan -> scan.call("files").elements().size() > FooterSample.MAX_POINTS)
                        .isPresent();
    }

    /** The index without the files in which, by Delta's log, no row passes {@code condition}. */
    Optional<FileIndex> whereMayHold(Expression condition) {
        return prepared.flatMap(scan -> Foreign.attempt(() -> {
            List<Expression> filters = FileSet.onPartitions(files.index(), filtersOf(scan));
            filters.addAll(Expressions.conjuncts(HiddenLiterals.in(condition)));
            return new FewerFiles(
                    files.index(),
                    list(files.index(), filters).stream()
                            .map(listed -> listed.file().getPath())
                            .collect(toSet()));
        }));
    }
}

package dev.bedroll.spark.source;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.optional;
import static dev.bedroll.spark.catalyst.Scala.seq;

import dev.bedroll.spark.catalyst.Trees;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.TableIdentifier;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FileSourceMetadataAttribute;
import org.apache.spark.sql.catalyst.expressions.MetadataAttribute;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.FileScan;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.execution.datasources.v2.orc.OrcTable;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetTable;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;

/**
 * A table as one query reads it, and what it can be trusted to do. This class is the source that we do not know, which
 * can do nothing. Make one for each run of a rule: it remembers what it has listed and read.
 */
public class Source {
    /** Knows nothing, so leaves are judged by their types. */
    public static final Source UNKNOWN = new Source("an unknown source");

    private final String name;

    Source(String name) {
        this.name = name;
    }

    /** For a leaf of a logical plan, of any kind, and conditions on its columns that every row of the query meets. */
    public static Source of(LogicalPlan leaf, List<Expression> filters) {
        if (leaf instanceof LogicalRelation v1 && v1.relation() instanceof HadoopFsRelation relation) {
            FileSet files = FileSet.of(relation, filters);
            return of(
                    relation.fileFormat(),
                    optional(v1.catalogTable())
                            .map(table -> table.identifier().table())
                            .orElseGet(files::name),
                    files);
        }
        if (leaf instanceof InMemoryRelation cache) {
            return new CacheSource(cache);
        }
        if (leaf instanceof DataSourceV2ScanRelation v2 && !(v2.relation().table() instanceof FileTable)) {
            return IcebergSource.of(v2.relation().table(), v2.scan());
        }
        if (leaf instanceof DataSourceV2ScanRelation v2) {
            return of(v2.relation(), v2.scan() instanceof FileScan scan ? list(scan.partitionFilters()) : filters);
        }
        if (leaf instanceof DataSourceV2Relation v2 && v2.table() instanceof FileTable table) {
            FileSet files = FileSet.of(table, v2.options().asCaseSensitiveMap(), filters);
            return of(table, files.name(), files);
        }
        return leaf instanceof DataSourceV2Relation v2
                ? IcebergSource.of(v2.table(), null)
                : new Source(leaf.nodeName());
    }

    /** {@code plan}, once its tables have settled which files they will read. */
    public static LogicalPlan settle(LogicalPlan plan) {
        return DeltaSource.prepare(plan);
    }

    public static Source of(FileSourceScanExec scan) {
        FileSet files = FileSet.of(scan);
        return of(
                scan.relation().fileFormat(),
                optional(scan.tableIdentifier()).map(TableIdentifier::table).orElseGet(files::name),
                files);
    }

    /**
     * By the exact class, as a subclass may rename columns, drop rows or merge files. V2's JSON reader cannot be
     * narrowed.
     */
    private static Source of(Object format, String name, FileSet files) {
        if (format instanceof ReplacedParquetFormat replaced) {
            return of(replaced.original, name, files);
        }
        Class<?> kind = format.getClass();
        if (kind == ParquetFileFormat.class || kind == FilteredParquetFormat.class || kind == ParquetTable.class) {
            return new ParquetSource(name, files);
        }
        if (DeltaSource.reads(format, files.index())) {
            return DeltaSource.of(name, files, new Foreign(format));
        }
        if (kind == OrcFileFormat.class || kind == OrcTable.class) {
            return new OrcSource(name, files);
        }
        return kind == JsonFileFormat.class || kind == NarrowedJsonFormat.class
                ? new JsonSource(name, files)
                : new FileSource(name, files);
    }

    /** As a user would know it. */
    public final String name() {
        return name;
    }

    /** Whether reading it once more runs nobody's own code. */
    public boolean canBeReadAgain() {
        return false;
    }

    // Narrowing

    /** Why the reader must not be given a narrower type for {@code column}, if there is a reason. */
    public final Optional<String> refusesNarrowing(Attribute column) {
        Optional<String> refusal = readerRefuses(column);
        if (refusal.isPresent()) {
            return refusal;
        }
        if (!SQLConf.get().nestedSchemaPruningEnabled()) {
            return Optional.of(SQLConf.NESTED_SCHEMA_PRUNING_ENABLED().key() + " is false");
        }
        if (!stores(column)) {
            return Optional.of("the column is not stored in the files");
        }
        if (column.metadata().contains(ResolveDefaultColumns.EXISTS_DEFAULT_COLUMN_METADATA_KEY())) {
            return Optional.of("the column has a default value of its whole type");
        }
        return optional(CharVarcharUtils.getRawTypeString(column.metadata()))
                .map(type -> "the column has CHAR or VARCHAR fields");
    }

    Optional<String> readerRefuses(Attribute column) {
        return Optional.of("the source is not known to prune nested columns");
    }

    /**
     * Whether {@code column} is read from the files' data, and is neither a partition column nor one about the file.
     */
    boolean stores(Attribute column) {
        return !isAboutTheFile(column);
    }

    /** As {@code _metadata} is, and its parts. */
    public static boolean isAboutTheFile(Attribute column) {
        return MetadataAttribute.isValid(column.metadata())
                || column.metadata().contains(FileSourceMetadataAttribute.FILE_SOURCE_METADATA_COL_ATTR_KEY());
    }

    /** What reading the leaf costs, comparable among the leaves of one source. */
    public double leafCost(List<String> path, DataType type) {
        return type.defaultSize();
    }

    /** The fewest fields that the reader can be asked for from the structs in the array at {@code path}. */
    public int minElementFields(List<String> path) {
        return 1;
    }

    /** Whether the reader keeps two map keys apart when they differ only in a field that is not read. */
    public boolean narrowsKeys() {
        return true;
    }

    /** Why the reader might give wrong values if it were asked for {@code column} as {@code type}. */
    public Optional<String> misreads(String column, DataType type) {
        return Optional.empty();
    }

    /**
     * {@code leaf}, of which this is the source, with its reader asked for the types of {@code columns}. {@code rebind}
     * fits a filter on the leaf to those types.
     */
    public LogicalPlan narrowed(LogicalPlan leaf, List<Attribute> columns, UnaryOperator<Expression> rebind) {
        return Trees.with(leaf, "output", seq(columns));
    }

    // Estimates

    /**
     * Empty unless the rows are in Parquet files, of which this is a complete list, and their fields can be told apart.
     */
    Optional<ParquetFiles> footers() {
        return Optional.empty();
    }

    public final Optional<ScanStatistics> estimates() {
        return footers().flatMap(ParquetFiles::statistics);
    }

    /** About how many rows there are in the files that the query's filters leave. */
    public Optional<Long> rows() {
        return estimates().filter(ScanStatistics::isReliable).map(ScanStatistics::rows);
    }

    /** The plan whose rows this source holds, column for column. */
    public Optional<LogicalPlan> origin() {
        return Optional.empty();
    }

    /** The footers by which the work of each range of a file can be weighed. */
    public final List<FileFooter> footersToWeigh() {
        return footers().map(ParquetFiles::affordableFooters).orElse(List.of());
    }

    /** A few rows of {@code columns}, before any filter; none if they cannot be read. */
    public final List<InternalRow> sampleRows(List<Attribute> columns) {
        return Foreign.attempt(() -> readSample(columns)).orElse(List.of());
    }

    List<InternalRow> readSample(List<Attribute> columns) throws IOException {
        return List.of();
    }

    // Splits and proofs

    /** Why the files must be read in the very ranges that Spark chose, if they must. */
    public Optional<String> refusesOtherRanges() {
        return Optional.of("its format is not known to be read a row group at a time");
    }

    /** Why the bounds in the footers must not be relied on. These settings are how people read wrong statistics. */
    public Optional<String> distrustsBounds() {
        return SQLConf.get().parquetFilterPushDown()
                ? Optional.empty()
                : Optional.of(SQLConf.PARQUET_FILTER_PUSHDOWN_ENABLED().key() + " is false");
    }

    /** Whether to try {@link ScanPlan#whereMayHold}. */
    public boolean skipsFiles() {
        return false;
    }

    /** Gives nothing if there are more than {@code maxFiles}, or footers do not say what the reader will give. */
    public Optional<Proof> proof(int maxFiles) {
        return footers().filter(all -> all.files().size() <= maxFiles).map(Proof::new);
    }
}

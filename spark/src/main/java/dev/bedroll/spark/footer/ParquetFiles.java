package dev.bedroll.spark.footer;

import dev.bedroll.spark.catalyst.Scala;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetScan;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetTable;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.jdk.javaapi.CollectionConverters;

/**
 * The files of a Parquet scan after static partition pruning, and the way to their footers.
 *
 * <p>The factories list files but read none. They give nothing for another format, for a scan that matches columns by
 * field id instead of by name, or when listing fails, which is then for Spark to report.
 */
public final class ParquetFiles {
    private static final Logger LOG = LoggerFactory.getLogger(ParquetFiles.class);

    private static final int MAX_AFFORDABLE_FILES = 256;

    private final List<FileStatus> files;
    private final FooterLoader loader;

    ParquetFiles(List<FileStatus> files, FooterLoader loader) {
        this.files = List.copyOf(files);
        this.loader = loader;
    }

    /** These very files, read through the session's Hadoop configuration with a source's {@code options}. */
    public static ParquetFiles of(SparkSession session, Map<String, String> options, List<FileStatus> files) {
        return new ParquetFiles(
                files,
                new FooterLoader(
                        FooterCache.SHARED,
                        () -> session.sessionState().newHadoopConfWithOptions(Scala.map(options)),
                        conf(session).caseSensitiveAnalysis()));
    }

    /** The filters are any conditions on the relation's own columns. Those that can prune partitions do. */
    public static Optional<ParquetFiles> of(HadoopFsRelation relation, List<? extends Expression> filters) {
        return ofV1(relation, () -> list(relation.sparkSession(), relation.location(), filters));
    }

    /** For a leaf of a logical plan, of any kind, and the conditions of a filter on it. */
    public static Optional<ParquetFiles> of(LogicalPlan leaf, List<? extends Expression> filters) {
        if (leaf instanceof LogicalRelation v1 && v1.relation() instanceof HadoopFsRelation relation) {
            return of(relation, filters);
        }
        if (leaf instanceof DataSourceV2ScanRelation v2) {
            return of(v2.scan());
        }
        return leaf instanceof DataSourceV2Relation v2 ? of(v2.table(), filters) : Optional.empty();
    }

    /** Shares the listing that the scan keeps for itself. */
    public static Optional<ParquetFiles> of(FileSourceScanExec scan) {
        return ofV1(scan.relation(), () -> {
            List<FileStatus> files = new ArrayList<>();
            CollectionConverters.asJava(scan.selectedPartitions().filePartitionIterator())
                    .forEachRemaining(partition -> CollectionConverters.asJava(partition.files())
                            .forEachRemaining(file -> files.add(file.fileStatus())));
            return files;
        });
    }

    /** The filters are any conditions on the table's own columns. Those that can prune partitions do. */
    public static Optional<ParquetFiles> of(Table table, List<? extends Expression> filters) {
        if (!(table instanceof ParquetTable parquet)) {
            return Optional.empty();
        }
        return ofListing(
                parquet.sparkSession(),
                parquet.options().asCaseSensitiveMap(),
                parquet.dataSchema(),
                () -> list(parquet.sparkSession(), parquet.fileIndex(), filters));
    }

    public static Optional<ParquetFiles> of(Scan scan) {
        if (!(scan instanceof ParquetScan parquet)) {
            return Optional.empty();
        }
        return ofListing(
                parquet.sparkSession(),
                parquet.options().asCaseSensitiveMap(),
                parquet.dataSchema(),
                () -> list(parquet.sparkSession(), parquet.fileIndex(), Scala.list(parquet.partitionFilters())));
    }

    public List<FileStatus> files() {
        return files;
    }

    /** Statistics from a bounded sample of the files, the same each time. Empty if none of those is readable. */
    public Optional<ScanStatistics> statistics() {
        return Sample.draw(files, loader).map(sample -> new ScanStatistics(sample, loader));
    }

    /** The footer of every one of {@link #files}, in order; empty where it is unreadable. */
    public List<Optional<FileFooter>> footers() {
        return footers(Function.identity());
    }

    /**
     * As {@link #footers()}, but keeps only a summary of each, so that many large footers need not fit in memory at
     * once. The function is called from several threads.
     */
    public <T> List<Optional<T>> footers(Function<FileFooter, T> summary) {
        return loader.load(files, summary);
    }

    /** The readable footers of all files if there are few enough, or else of the sample. */
    public List<FileFooter> affordableFooters() {
        return files.size() <= MAX_AFFORDABLE_FILES
                ? footers().stream().flatMap(Optional::stream).toList()
                : statistics().map(ScanStatistics::sampledFooters).orElse(List.of());
    }

    /** Whether each file still has the length and time of its listing, which Spark keeps from query to query. */
    public boolean areAsListed() {
        return loader.areAsListed(files);
    }

    private static Optional<ParquetFiles> ofV1(HadoopFsRelation relation, Callable<List<FileStatus>> listing) {
        if (!(relation.fileFormat() instanceof ParquetFileFormat)) {
            return Optional.empty();
        }
        return ofListing(
                relation.sparkSession(),
                CollectionConverters.asJava(relation.options()),
                relation.dataSchema(),
                listing);
    }

    private static Optional<ParquetFiles> ofListing(
            SparkSession session, Map<String, String> options, StructType schema, Callable<List<FileStatus>> listing) {
        if (conf(session).parquetFieldIdReadEnabled() && ParquetUtils.hasFieldIds(schema)) {
            return Optional.empty();
        }
        try {
            return Optional.of(of(session, options, listing.call()));
        } catch (InterruptedException e) {
            throw Parallel.cancelled(e);
        } catch (Exception e) {
            // Subclasses of InterruptedIOException are timeouts.
            if (e.getClass() == InterruptedIOException.class
                    || Thread.currentThread().isInterrupted()) {
                throw Parallel.cancelled(e);
            }
            LOG.debug("Could not list the files of a Parquet scan", e);
            return Optional.empty();
        }
    }

    private static List<FileStatus> list(SparkSession session, FileIndex index, List<? extends Expression> filters) {
        List<PartitionDirectory> partitions = Scala.list(index.listFiles(
                PartitionFilters.select(
                        filters, index.partitionSchema(), conf(session).caseSensitiveAnalysis()),
                Scala.seqOf()));
        List<FileStatus> files = new ArrayList<>();
        for (PartitionDirectory partition : partitions) {
            CollectionConverters.asJava(partition.files()).forEach(file -> files.add(file.fileStatus()));
        }
        return files;
    }

    private static SQLConf conf(SparkSession session) {
        return session.sessionState().conf();
    }
}

package dev.bedroll.spark.source;

import com.google.common.base.Supplier;
import com.google.common.base.Suppliers;
import dev.bedroll.parquet.footer.Opener;
import dev.bedroll.spark.catalyst.RangeReader;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** Spark's own Parquet reader, V1 or V2. */
class ParquetSource extends FileSource {
    private static final String STATISTICS_FILTER = ParquetInputFormat.STATS_FILTERING_ENABLED;

    private final Supplier<Optional<ParquetFiles>> footers = Suppliers.memoize(() -> naming().flatMap(naming ->
            files.list().map(all -> new ParquetFiles(all, () -> Opener.of(configuration()), naming))));

    ParquetSource(String name, FileSet files) {
        super(name, files);
    }

    /** Where the reader finds columns by id, its filters still go by name, so that no one column is meant. */
    Optional<Naming> naming() {
        return SQLConf.get().parquetFieldIdReadEnabled() && ParquetUtils.hasFieldIds(files.stored())
                ? Optional.empty()
                : Optional.of(Naming.byName());
    }

    @Override
    final Optional<ParquetFiles> footers() {
        return footers.get();
    }

    @Override
    Optional<String> readerRefuses(Attribute column) {
        return ignoresDamage();
    }

    /** A leaf that some file lacks is a last resort, as the reader then has to pick another itself. */
    @Override
    public double leafCost(List<String> path, DataType type) {
        return estimates()
                .map(sample -> sample.leaf(path)
                        .filter(LeafStatistics::inEverySampledFile)
                        .map(leaf -> (double) leaf.compressedBytes())
                        .orElse(Double.MAX_VALUE))
                .orElse(super.leafCost(path, type));
    }

    @Override
    public int minElementFields(List<String> path) {
        return new ParquetHazards(this).minElementFields(path);
    }

    @Override
    public Optional<String> misreads(String column, DataType type) {
        return new ParquetHazards(this).misreads(column, type);
    }

    @Override
    List<InternalRow> readSample(List<Attribute> columns) throws IOException {
        return new RowSamples(this, files.session(), files.options()).of(columns);
    }

    @Override
    public Optional<String> refusesOtherRanges() {
        return isReadByComet() ? Optional.of("Comet's reader makes its own tasks") : ignoresDamage();
    }

    /** Why the columns {@code required} must be left to Spark's reader, if they must. */
    Optional<String> refusesOtherReader(StructType required) {
        return isReadByComet() ? Optional.of("Comet reads it") : ignoresDamage();
    }

    /** What the table's format makes of a scan's request before it hands it to Spark's reader. */
    ParquetRequest translate(ParquetRequest request, Function<StructType, RangeReader> ownReader) {
        return request;
    }

    /** Comet's rules may run after Bedroll's. They replace only Spark's own format. */
    private boolean isReadByComet() {
        return getClass() == ParquetSource.class
                && Stream.of("spark.comet.enabled", "spark.comet.scan.enabled")
                        .allMatch(key -> Boolean.parseBoolean(SQLConf.get().getConfString(key, "true")))
                && files.session()
                        .sessionState()
                        .columnarRules()
                        .exists(rule -> rule.getClass().getName().startsWith("org.apache.comet."));
    }

    @Override
    public Optional<String> distrustsBounds() {
        return super.distrustsBounds()
                .or(() -> configuration().getBoolean(STATISTICS_FILTER, true)
                        ? Optional.empty()
                        : Optional.of(STATISTICS_FILTER + " is false"));
    }
}

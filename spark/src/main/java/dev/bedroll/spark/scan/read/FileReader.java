package dev.bedroll.spark.scan.read;

import static dev.bedroll.spark.catalyst.Scala.optional;

import dev.bedroll.parquet.decode.Buffers;
import dev.bedroll.parquet.decode.OpenFile;
import dev.bedroll.parquet.decode.RowGroups;
import dev.bedroll.spark.catalyst.Errors;
import dev.bedroll.spark.catalyst.RangeReader;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.catalyst.SparkVersion;
import dev.bedroll.spark.source.ParquetRequest;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetColumn;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetToSparkSchemaConverter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** One scan's reader, as it is sent to tasks. It opens each range of a file, or hands it to Spark's reader. */
final class FileReader extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>> implements Serializable {
    final ScanSpec spec;
    final Counts counts;
    final ParquetRequest request;
    final int maxBatchRows;

    private final SharedSettings settings;
    private final String datetimeRebaseMode;
    private final String int96RebaseMode;
    private final boolean givesBatches;
    private final RangeReader sparks;

    // Each task has its own copy of this reader, and these serve all its files.
    private transient @Nullable EarlyFilter filter;
    private transient @Nullable Buffers buffers;

    FileReader(
            OwnReader scan,
            ParquetRequest request,
            SharedSettings settings,
            int maxBatchRows,
            ParquetOptions options,
            boolean givesBatches,
            RangeReader sparks) {
        this.spec = scan.spec();
        this.counts = scan.counts();
        this.request = request;
        this.maxBatchRows = maxBatchRows;
        this.settings = settings;
        this.datetimeRebaseMode = options.datetimeRebaseModeInRead();
        this.int96RebaseMode = options.int96RebaseModeInRead();
        this.givesBatches = givesBatches;
        this.sparks = sparks;
    }

    @Override
    public Iterator<InternalRow> apply(PartitionedFile range) {
        try {
            Batches batches = open(range);
            counts.add(Count.RANGES, 1);
            return ScanIterator.of(batches, givesBatches);
        } catch (LeftToSpark left) {
            counts.add(left.reason, 1);
            return sparks.function().apply(range);
        } catch (IOException e) {
            throw Errors.rethrow(e);
        }
    }

    private Batches open(PartitionedFile range) throws IOException, LeftToSpark {
        Configuration hadoop = settings.hadoop();
        OpenFile file = new OpenFile(hadoop, range.toPath(), range.start(), range.start() + range.length());
        Batches batches = null;
        try {
            batches = batches(file, range, hadoop);
            return batches;
        } finally {
            if (batches == null) {
                file.close();
            }
        }
    }

    private Batches batches(OpenFile file, PartitionedFile range, Configuration hadoop)
            throws IOException, LeftToSpark {
        if (file.isEncrypted()) {
            throw new LeftToSpark(Count.ENCRYPTED);
        }
        if (file.hasPrefixesAcrossPages()) {
            throw new LeftToSpark(Count.OBSOLETE_ENCODING);
        }
        MessageType stored = file.metadata().getSchema();
        StructType required = request.required();
        MessageType fetched = ParquetReadSupport.getRequestedSchema(stored, required, hadoop, true);
        ParquetColumn columns =
                new ParquetToSparkSchemaConverter(hadoop).convertParquetColumn(fetched, Scala.some(required));
        Calendars calendars = calendars(file.metadata());

        VectorBuilder vectors = new VectorBuilder(stored, calendars, counts);
        Stage tested = vectors.stage(columns, required, spec.row(), spec::isTested);
        Stage rest = vectors.stage(columns, required, spec.row(), path -> !spec.isTested(path));
        AddedColumns added = new AddedColumns(
                this,
                range,
                ordinal -> VectorBuilder.isIn(stored, columns.children().apply(ordinal)));

        boolean pushesDown = settings.sql().parquetFilterPushDown();
        RowGroups groups = file.rowGroups(
                fetched,
                pushesDown ? pushedFilter(stored, calendars.datetimes()) : Optional.empty(),
                pushesDown ? requiredKeys(tested, rest) : List.of(),
                buffers());
        counts.add(Count.ROW_GROUPS_SKIPPED, groups.skipped());
        return new Batches(groups, tested, rest, filter(), added, this);
    }

    private Calendars calendars(FileMetaData file) {
        SQLConf sql = settings.sql();
        boolean hasLocalInt96 =
                sql.isParquetINT96TimestampConversion() && !file.getCreatedBy().startsWith("parquet-mr");
        return new Calendars(
                DataSourceUtils.datetimeRebaseSpec(file.getKeyValueMetaData()::get, datetimeRebaseMode),
                DataSourceUtils.int96RebaseSpec(file.getKeyValueMetaData()::get, int96RebaseMode),
                hasLocalInt96 ? DateTimeUtils.getZoneId(sql.sessionLocalTimeZone()) : null);
    }

    private Optional<FilterPredicate> pushedFilter(MessageType stored, RebaseSpec rebase) {
        if (request.filters().isEmpty()) {
            return Optional.empty();
        }
        ParquetFilters filters = SparkVersion.parquetFilters(settings.sql(), stored, rebase, request.required());
        return request.filters().stream()
                .flatMap(pushed -> optional(filters.createFilter(pushed)).stream())
                .reduce(FilterApi::and);
    }

    private List<FilterPredicate> requiredKeys(Stage tested, Stage rest) {
        List<FilterPredicate> predicates = new ArrayList<>();
        spec.required().forEach((path, pick) -> {
            ListVector list = (spec.isTested(path) ? tested : rest).listAt(path);
            if (list != null) {
                Keys.predicate(list.key(pick), pick.keys()).ifPresent(predicates::add);
            }
        });
        return predicates;
    }

    private Buffers buffers() {
        if (buffers == null) {
            buffers = new Buffers();
        }
        return buffers;
    }

    private @Nullable EarlyFilter filter() {
        if (filter == null && !spec.conditions().isEmpty()) {
            filter = new EarlyFilter(spec, TaskContext.getPartitionId());
        }
        return filter;
    }
}

package dev.bedroll.spark.prune;

import static dev.bedroll.spark.catalyst.Scala.list;
import static dev.bedroll.spark.catalyst.Scala.seq;

import dev.bedroll.core.prune.Need;
import dev.bedroll.spark.catalyst.Scala;
import dev.bedroll.spark.catalyst.Trees;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.MetadataAttribute;
import org.apache.spark.sql.catalyst.json.JSONOptions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.catalyst.util.PermissiveMode$;
import org.apache.spark.sql.catalyst.util.ResolveDefaultColumns;
import org.apache.spark.sql.execution.datasources.FileIndex;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.json.JsonFileFormat;
import org.apache.spark.sql.execution.datasources.orc.OrcFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.execution.datasources.v2.orc.OrcTable;
import org.apache.spark.sql.execution.datasources.v2.parquet.ParquetTable;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.jdk.javaapi.CollectionConverters;

/** A leaf of a plan, and what its reader can be trusted to do with a narrower type. */
final class Source {
    private static final String ICEBERG_TABLE = "org.apache.iceberg.spark.source.SparkTable";
    private static final String ORC_BY_POSITION = "orc.force.positional.evolution";

    /** The readers that are known to return just the fields they are asked for. V2's JSON reader does not. */
    private enum Reader {
        PARQUET,
        ORC,
        JSON,
        ICEBERG,
        OTHER
    }

    private static final Map<Class<?>, Reader> READERS = Map.of(
            ParquetFileFormat.class,
            Reader.PARQUET,
            ParquetTable.class,
            Reader.PARQUET,
            OrcFileFormat.class,
            Reader.ORC,
            OrcTable.class,
            Reader.ORC,
            JsonFileFormat.class,
            Reader.JSON,
            NarrowedJsonFormat.class,
            Reader.JSON);

    private final LogicalPlan leaf;
    private final Reader reader;
    private final StructType stored;
    private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Layout layout;

    Source(LogicalPlan leaf, List<Expression> filters) {
        this.leaf = leaf;
        if (leaf instanceof LogicalRelation v1 && v1.relation() instanceof HadoopFsRelation files) {
            reader = READERS.getOrDefault(files.fileFormat().getClass(), Reader.OTHER);
            stored = files.dataSchema();
            options.putAll(CollectionConverters.asJava(files.options()));
        } else if (leaf instanceof DataSourceV2Relation v2 && v2.table() instanceof FileTable files) {
            reader = READERS.getOrDefault(files.getClass(), Reader.OTHER);
            stored = files.dataSchema();
            options.putAll(files.properties());
            options.putAll(v2.options());
        } else if (leaf instanceof DataSourceV2Relation v2
                && v2.table().getClass().getName().equals(ICEBERG_TABLE)) {
            reader = Reader.ICEBERG;
            stored = leaf.schema();
        } else {
            reader = Reader.OTHER;
            stored = new StructType();
        }
        layout = switch (reader) {
            case PARQUET -> new ParquetLayout(leaf, filters);
            // ORC's row reader collects a map's entries in a TreeMap, and Iceberg reads keys whole.
            case ORC, ICEBERG ->
                new Layout() {
                    @Override
                    public boolean narrowsKeys() {
                        return false;
                    }
                };
            case JSON, OTHER -> Layout.UNKNOWN;
        };
    }

    Layout layout() {
        return layout;
    }

    String name() {
        if (leaf instanceof LogicalRelation v1 && v1.catalogTable().isDefined()) {
            return v1.catalogTable().get().identifier().table();
        }
        FileIndex index = null;
        if (leaf instanceof LogicalRelation v1 && v1.relation() instanceof HadoopFsRelation files) {
            index = files.location();
        } else if (leaf instanceof DataSourceV2Relation v2) {
            if (!(v2.table() instanceof FileTable files)) {
                return v2.name();
            }
            index = files.fileIndex();
        }
        return index == null || index.rootPaths().isEmpty()
                ? leaf.nodeName()
                : index.rootPaths().head().getName();
    }

    /** Why the reader must not be given a narrower type for {@code column}, if there is a reason. */
    Optional<String> refusal(Attribute column) {
        SQLConf conf = SQLConf.get();
        if (reader == Reader.OTHER) {
            return Optional.of("the source is not known to prune nested columns");
        }
        if (!conf.nestedSchemaPruningEnabled()) {
            return Optional.of(SQLConf.NESTED_SCHEMA_PRUNING_ENABLED().key() + " is false");
        }
        if (stored.getFieldIndex(column.name()).isEmpty() || MetadataAttribute.isValid(column.metadata())) {
            return Optional.of("the column is not stored in the files");
        }
        if (column.metadata().contains(ResolveDefaultColumns.EXISTS_DEFAULT_COLUMN_METADATA_KEY())) {
            return Optional.of("the column has a default value of its whole type");
        }
        if (CharVarcharUtils.getRawTypeString(column.metadata()).isDefined()) {
            return Optional.of("the column has CHAR or VARCHAR fields");
        }
        return Optional.ofNullable(
                switch (reader) {
                    case PARQUET, ICEBERG, OTHER -> null;
                    case ORC -> readsOrcByPosition(conf) ? ORC_BY_POSITION + " is set" : null;
                    case JSON -> jsonRefusal(conf);
                });
    }

    private boolean readsOrcByPosition(SQLConf conf) {
        return Stream.of(
                        options.get(ORC_BY_POSITION),
                        conf.getConfString(ORC_BY_POSITION, "false"),
                        SparkSession.active()
                                .sparkContext()
                                .hadoopConfiguration()
                                .get(ORC_BY_POSITION))
                .anyMatch(Boolean::parseBoolean);
    }

    /** A bad value in a field that is not parsed goes unnoticed, so it must have had no effect on the others. */
    private @Nullable String jsonRefusal(SQLConf conf) {
        JSONOptions json =
                new JSONOptions(Scala.map(options), conf.sessionLocalTimeZone(), conf.columnNameOfCorruptRecord());
        if (!json.parseMode().equals(PermissiveMode$.MODULE$) || !conf.jsonEnablePartialResults()) {
            return "a bad value in any field affects the whole JSON record";
        }
        if (Arrays.stream(stored.fieldNames()).anyMatch(json.columnNameOfCorruptRecord()::equalsIgnoreCase)) {
            return "corrupt JSON records are captured";
        }
        if (ResolveDefaultColumns.hasExistenceDefaultValues(stored)) {
            return "a bad value in any field withholds a JSON record's default values";
        }
        return null;
    }

    /** The leaf with its reader asked for the types of {@code columns}. */
    LogicalPlan withOutput(List<Attribute> columns) {
        if (!(leaf instanceof LogicalRelation v1 && v1.relation() instanceof HadoopFsRelation files)) {
            return Trees.with(leaf, "output", seq(columns));
        }
        List<Attribute> before = list(leaf.output());
        StructField[] fields = stored.fields().clone();
        for (int i = 0; i < columns.size(); i++) {
            Need kept =
                    NestedTypes.kept(before.get(i).dataType(), columns.get(i).dataType());
            if (!kept.equals(Need.ALL)) {
                int index = stored.fieldIndex(columns.get(i).name());
                fields[index] = NestedTypes.retype(fields[index], columns.get(i).dataType());
            }
        }
        HadoopFsRelation narrowed = new HadoopFsRelation(
                files.location(),
                files.partitionSchema(),
                new StructType(fields),
                files.bucketSpec(),
                NarrowedJsonFormat.orSame(files),
                files.options(),
                files.sparkSession());
        return Trees.with(leaf, Map.of("relation", narrowed, "output", seq(columns)));
    }
}

package dev.bedroll.spark.footer;

import static dev.bedroll.spark.footer.Fixtures.first;
import static dev.bedroll.spark.footer.Fixtures.path;
import static dev.bedroll.spark.footer.Fixtures.relation;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.spark.catalyst.Trees;
import dev.bedroll.testing.TestFolders;
import dev.bedroll.testing.TestSpark;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** From each kind of scan to its files. */
class ParquetFilesTest {
    private static String table;

    private final SparkSession spark = TestSpark.newSession();

    @BeforeAll
    static void writeFourPartitionsOf25Rows() {
        table = TestFolders.create().resolve("t").toString();
        TestSpark.newSession()
                .sql("SELECT id, id % 4 AS part FROM range(0, 100, 1, 1)")
                .write()
                .partitionBy("part")
                .parquet(table);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            part = 1; 25
            PART < 2 AND id > 90; 50
            (part = 1 AND id > 5) OR (part = 2 AND id < 5); 50
            part = 1 OR id = 2; 100
            part > rand() + 7; 100
            part = (SELECT 1); 100
            part > 0 AND part IN (SELECT id FROM range(2)); 75
            part = 9; 0
            """)
    void prunesPartitionsByWhatIsKnownBeforeTheQueryRuns(String condition, long rows) {
        Dataset<Row> v1 = read().where(condition);
        assertThat(rows(ParquetFiles.of(relation(v1), filters(v1)))).isEqualTo(rows);

        spark.conf().set("spark.sql.sources.useV1SourceList", "");
        Dataset<Row> v2 = read().where(condition);
        DataSourceV2Relation relation = first(v2.queryExecution().analyzed(), DataSourceV2Relation.class);
        assertThat(rows(ParquetFiles.of(relation.table(), filters(v2)))).isEqualTo(rows);
    }

    @Test
    void prunesACatalogTable() {
        spark.sql("CREATE TABLE footer_parts (id BIGINT, part INT) USING parquet PARTITIONED BY (part) LOCATION '"
                + table + "'");
        try {
            spark.catalog().recoverPartitions("footer_parts");
            Dataset<Row> query = spark.table("footer_parts").where("Part >= 1");
            assertThat(rows(ParquetFiles.of(relation(query), filters(query)))).isEqualTo(75);
        } finally {
            spark.sql("DROP TABLE footer_parts");
        }
    }

    @Test
    void readsAPhysicalScan() {
        Dataset<Row> query = read().where("part > 1 AND part < (SELECT max(id) FROM range(4))");
        FileSourceScanExec scan = Trees.nodes(query.queryExecution().sparkPlan()).stream()
                .filter(FileSourceScanExec.class::isInstance)
                .map(FileSourceScanExec.class::cast)
                .findFirst()
                .orElseThrow();

        assertThat(ParquetFiles.of(scan).orElseThrow().files()).hasSize(2);
        assertThat(rows(ParquetFiles.of(scan))).isEqualTo(50);
        assertThat(query.collectAsList()).hasSize(25);
    }

    @Test
    void readsAV2Scan() {
        spark.conf().set("spark.sql.sources.useV1SourceList", "");
        Dataset<Row> query = read().where("part = 3");
        ScanStatistics statistics = ParquetFiles.of(v2Scan(query).scan())
                .flatMap(ParquetFiles::statistics)
                .orElseThrow();

        assertThat(statistics.leaf(path("id")).orElseThrow().bounds()).contains(new Bounds.OfLong(3, 99));
        assertThat(statistics.leaf(path("part"))).isEmpty();
    }

    @Test
    void declinesOtherFormats() {
        String folder = TestFolders.create().toString();
        assertThat(ParquetFiles.of(relation(spark.read().schema("a INT").json(folder)), List.of()))
                .isEmpty();

        spark.conf().set("spark.sql.sources.useV1SourceList", "");
        DataSourceV2ScanRelation v2 = v2Scan(spark.read().schema("a INT").json(folder));
        assertThat(ParquetFiles.of(v2.scan())).isEmpty();
        assertThat(ParquetFiles.of(v2.relation().table(), List.of())).isEmpty();
    }

    @Test
    void declinesWhenColumnsMatchByFieldId() {
        StructType schema =
                new StructType().add("id", DataTypes.LongType, true, Metadata.fromJson("{\"parquet.field.id\": 1}"));
        Dataset<Row> query = spark.read().schema(schema).parquet(table);
        assertThat(ParquetFiles.of(relation(query), List.of())).isPresent();

        spark.conf().set("spark.sql.parquet.fieldId.read.enabled", true);
        assertThat(ParquetFiles.of(relation(query), List.of())).isEmpty();
    }

    @Test
    void declinesWhenAPartitionFilterFails() {
        Dataset<Row> query = read().where("6 / part > 1");
        assertThat(ParquetFiles.of(relation(query), filters(query))).isEmpty();
    }

    private Dataset<Row> read() {
        return spark.read().schema("id BIGINT, part INT").parquet(table);
    }

    private static DataSourceV2ScanRelation v2Scan(Dataset<Row> query) {
        return first(query.queryExecution().optimizedPlan(), DataSourceV2ScanRelation.class);
    }

    private static List<Expression> filters(Dataset<Row> query) {
        return List.of(first(query.queryExecution().analyzed(), Filter.class).condition());
    }

    private static long rows(Optional<ParquetFiles> files) {
        ScanStatistics statistics = files.flatMap(ParquetFiles::statistics).orElseThrow();
        assertThat(statistics.isReliable()).isTrue();
        return statistics.rows();
    }
}

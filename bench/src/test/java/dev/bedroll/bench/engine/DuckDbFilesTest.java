package dev.bedroll.bench.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bedroll.cli.engine.EmbeddedSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Bedroll's Parquet scan on files that DuckDB writes. It is here because only this module has DuckDB. */
class DuckDbFilesTest {
    private static final String ROWS = """
            SELECT i, i::UBIGINT AS unsigned, i % 3 = 0 AS flag, i / 7 AS fraction, (i / 8)::DECIMAL(30, 3) AS wide,
              DATE '2020-01-01' + i::INT AS day, make_timestamp(i * 1000) AS moment, md5(i::VARCHAR) AS text,
              if(i % 9 = 0, NULL, [if(j = 2, NULL, {key: 'k' || j, value: [i + n FOR n IN range(j % 3)]})
                FOR j IN range(i % 14)]) AS l,
              map_from_entries([('k' || j, if(j = i % 5, NULL, md5((i + j)::VARCHAR))) FOR j IN range(i % 20)]) AS m
            FROM range(5000) t(i)
            """;

    @ParameterizedTest
    @ValueSource(strings = {"PARQUET_VERSION v1, COMPRESSION snappy", "PARQUET_VERSION v2, COMPRESSION zstd"})
    void bothReadersGiveTheSameRows(String options, @TempDir Path folder) {
        Path file = folder.resolve("t.parquet");
        try (DuckDb duck = new DuckDb(1)) {
            duck.execute("COPY (%s) TO %s (ROW_GROUP_SIZE 2048, %s)".formatted(ROWS, DuckDb.literal(file), options));
        }
        SparkSession stock = EmbeddedSpark.newSession(Map.of());
        stock.conf().set("spark.bedroll.enabled", false);
        stock.conf().set("spark.sql.parquet.enableVectorizedReader", false);
        SparkSession bedroll = EmbeddedSpark.newSession(Map.of());

        for (String query : List.of(
                "FROM t",
                "SELECT * FROM t WHERE i % 50 = 3",
                "SELECT i, m['k3'], e.value FROM t LATERAL VIEW explode(l) AS e WHERE e.key = 'k5'")) {
            assertThat(rows(bedroll, file, query)).isNotEmpty().isEqualTo(rows(stock, file, query));
            assertThat(rows(bedroll, file, "EXPLAIN " + query).toString()).contains("read by Bedroll");
        }
    }

    private static List<String> rows(SparkSession spark, Path file, String query) {
        SparkSession.setActiveSession(spark);
        spark.read().parquet(file.toString()).createOrReplaceTempView("t");
        return spark.sql(query).collectAsList().stream()
                .map(Row::toString)
                .sorted()
                .toList();
    }
}

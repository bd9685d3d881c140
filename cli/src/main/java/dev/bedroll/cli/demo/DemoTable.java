package dev.bedroll.cli.demo;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SparkSession;

/**
 * A generated table. Every value comes from a hash of the row's number, so the data repeats.
 *
 * @param columns a select list over that number, {@code id}
 */
record DemoTable(String name, long rows, String columns, int files) {
    private static final int ROWS_PER_GROUP = 250_000;

    DemoTable(String name, long rows, String columns) {
        this(name, rows, columns, 2);
    }

    static final List<DemoTable> ALL = List.of(
            new DemoTable("orders", 50_000, """
                    id, transform(sequence(0, pmod(hash(id), 30)), i -> named_struct(
                        'qty', pmod(hash(id, i), 9) + 1,
                        'cents', pmod(hash(i, id), 10000),
                        'name', hex(xxhash64(id, i)),
                        'notes', sha2(concat(id, '/', i), 512))) AS items"""),
            new DemoTable("events", 100_000, """
                    id, repeat(sha2(string(id), 256), 8) AS payload,
                    sequence(pmod(hash(id), 200), 200) AS tags"""),
            new DemoTable("clicks", 2_000_000, "id DIV 5000 AS page", 1),
            new DemoTable("reads", 80_000, intervals(1, 150)),
            new DemoTable("peaks", 20_000, intervals(2, 400)));

    private static String intervals(int seed, int length) {
        return """
                concat('chr', pmod(hash(id, %1$s), 24) + 1) AS chrom,
                pmod(hash(%1$s, id), 10000000) AS start,
                start + %2$s AS stop""".formatted(seed, length);
    }

    /** Writes {@code scale} times the rows as Parquet in {@code folder}, and names them in the session. */
    void create(SparkSession session, Path folder, double scale) {
        String path = folder.resolve(name).toString();
        session.sql("SELECT " + columns + " FROM range(0, " + Math.round(rows * scale) + ", 1, " + files + ")")
                .write()
                .option("parquet.block.row.count.limit", ROWS_PER_GROUP)
                .parquet(path);
        session.read().parquet(path).createOrReplaceTempView(name);
    }
}

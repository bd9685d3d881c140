package dev.bedroll.cli.demo;

import java.util.List;

/** A query over the {@link DemoTable}s that shows one feature. Its rows must be few, and the same in every run. */
record DemoQuery(String title, String sql) {
    static final List<DemoQuery> ALL = List.of(
            new DemoQuery("Nested pruning: read two fields of an array of wide structs", """
                    SELECT sum(item.qty * item.cents)
                    FROM orders LATERAL VIEW explode(items) t AS item"""),
            new DemoQuery("UNNEST: expand an array without copying the wide column beside it", """
                    SELECT sum(tag + octet_length(payload))
                    FROM events, LATERAL UNNEST(tags) AS t(tag)"""),
            new DemoQuery("Interval join: find overlaps without comparing every pair", """
                    SELECT count(*)
                    FROM reads r JOIN peaks p ON r.chrom = p.chrom AND r.start < p.stop AND p.start < r.stop"""));
}

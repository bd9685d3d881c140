package dev.bedroll.spark.interval;

import dev.bedroll.core.interval.Intervals;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** The build side of a join in memory, by key and in order of start. Once made, threads may share it. */
final class BuildTable {
    /** The tables made from each broadcast in this process, for as long as it lives. */
    private static final Map<InternalRow[], Map<Range, BuildTable>> SHARED =
            Collections.synchronizedMap(new java.util.WeakHashMap<>());

    final RowStore rows;
    final KeyTable keys = new KeyTable();
    final Intervals intervals = new Intervals();
    /** Where each key's intervals begin, and then where the last ends. */
    final int[] bounds;

    private BuildTable(RowStore rows, int width, Range range) {
        this.rows = rows;
        RangeReader reader = new RangeReader(range);
        UnsafeRow row = new UnsafeRow(width);
        rows.forEach(row, address -> {
            if (reader.read(row)) {
                intervals.add(keys.add(reader.key()), reader.start(), reader.end(), address);
            }
        });
        bounds = intervals.gather(keys.size());
        for (int key = 0; key < keys.size(); key++) {
            intervals.sort(bounds[key], bounds[key + 1]);
        }
        intervals.trim();
    }

    /** The table of broadcast {@code pages} whose rows have {@code width} columns. The first task to ask makes it. */
    static BuildTable of(InternalRow[] pages, int width, Range range) {
        return SHARED.computeIfAbsent(pages, unused -> new ConcurrentHashMap<>())
                .computeIfAbsent(range, unused -> new BuildTable(RowStore.of(pages), width, range));
    }
}

package dev.bedroll.spark.prune;

import dev.bedroll.spark.footer.LeafStatistics;
import dev.bedroll.spark.footer.ParquetFiles;
import dev.bedroll.spark.footer.ScanStatistics;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;

/** A Parquet scan's layout, from its footers. They are read only if a question is asked. */
final class ParquetLayout implements Layout {
    private final LogicalPlan scan;
    private final List<Expression> filters;
    private boolean loaded;
    private Optional<ScanStatistics> statistics = Optional.empty();

    ParquetLayout(LogicalPlan scan, List<Expression> filters) {
        this.scan = scan;
        this.filters = filters;
    }

    /** A leaf that some file lacks is a last resort, as the reader then has to pick another itself. */
    @Override
    public double cost(List<String> path, DataType type) {
        return statistics()
                .map(footers -> footers.leaf(path)
                        .filter(LeafStatistics::inEverySampledFile)
                        .map(leaf -> (double) leaf.compressedBytes())
                        .orElse(Double.MAX_VALUE))
                .orElse(Layout.super.cost(path, type));
    }

    /** Spark would mistake a two-level list of structs, cut to one field, for a three-level list of that field. */
    @Override
    public int minElementFields(List<String> path) {
        return statistics().filter(footers -> footers.hasTwoLevelList(path)).isPresent() ? 2 : 1;
    }

    private Optional<ScanStatistics> statistics() {
        if (!loaded) {
            statistics = ParquetFiles.of(scan, filters).flatMap(ParquetFiles::statistics);
            loaded = true;
        }
        return statistics;
    }
}

package dev.bedroll.replay;

import dev.bedroll.spark.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.internal.SQLConf;

/** With inline tables stored as Parquet, joins shuffled, and the cost gates open. */
class ReplayOnParquetIT extends Replay {
    ReplayOnParquetIT() {
        super(
                List.of(new ValuesAsParquet()),
                Map.of(
                        SQLConf.AUTO_BROADCASTJOIN_THRESHOLD().key(), "-1",
                        Settings.PULL_UP_STRATEGY.key(), "always",
                        Settings.INTERVAL_ALGORITHM.key(), "bins",
                        Settings.MIN_BYTES_PER_TASK.key(), "0",
                        Settings.UNNEST_MAX_BATCH_ROWS.key(), "2"));
    }

    /** Without recursions and most subqueries, whose many shuffles take long. The last file reaches pruning. */
    @Override
    String defaultFiles() {
        return "^(?!udf/|order-by|subquery/|cte-recursion)(.*/)?(generators|unnest|higher-order|window|cte|.*join)"
                + "|subquery-nested-data|selectExcept";
    }

    @Override
    Set<String> expectedFeatures() {
        return Set.of("prune", "unnest", "pullUp", "shuffle");
    }
}

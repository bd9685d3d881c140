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

    /** Those with nested data, where the features have most to do. Shuffling every join of the others takes long. */
    @Override
    String defaultFiles() {
        return "^(generators|unnest|higher-order|extract-value|selectExcept)|subquery-nested-data";
    }

    @Override
    Set<String> expectedFeatures() {
        return Set.of("scan", "prune", "unnest", "pullUp", "shuffle");
    }
}

package dev.bedroll.spark.scan.read;

import dev.bedroll.spark.catalyst.Scala;
import java.io.Serializable;
import java.util.HashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's and Spark's settings as they were when a scan started. They travel as plain strings, because Hadoop's own
 * form compresses each one apart, which takes longer than a small scan.
 */
final class SharedSettings implements Serializable {
    private final HashMap<String, String> hadoopEntries = new HashMap<>();
    private final HashMap<String, String> sqlEntries;
    private transient @Nullable Configuration hadoop;
    private transient @Nullable SQLConf sql;

    SharedSettings(Configuration hadoop, SQLConf sql) {
        hadoop.forEach(entry -> hadoopEntries.put(entry.getKey(), entry.getValue()));
        this.hadoop = hadoop;
        this.sqlEntries = new HashMap<>(Scala.javaMap(sql.getAllConfs()));
        sqlEntries.keySet().removeIf(key -> !key.startsWith("spark.sql."));
        sqlEntries.put(SQLConf.SESSION_LOCAL_TIMEZONE().key(), sql.sessionLocalTimeZone());
    }

    synchronized Configuration hadoop() {
        if (hadoop == null) {
            hadoop = new Configuration(false);
            hadoopEntries.forEach(hadoop::set);
        }
        return hadoop;
    }

    synchronized SQLConf sql() {
        if (sql == null) {
            sql = new SQLConf();
            sqlEntries.forEach(sql::setConfString);
        }
        return sql;
    }
}

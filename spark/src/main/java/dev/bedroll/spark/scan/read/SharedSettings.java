package dev.bedroll.spark.scan.read;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import dev.bedroll.spark.catalyst.Scala;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop's and Spark's settings as they were when a scan started. They travel as plain strings, which every serializer
 * knows. Hadoop's own form compresses each one apart, which takes longer than a small scan.
 */
final class SharedSettings implements Serializable {
    /** The tasks of an executor share one copy. */
    private static final LoadingCache<String[][], Parsed> PARSED =
            CacheBuilder.newBuilder().weakKeys().weakValues().build(CacheLoader.from(SharedSettings::parse));

    /** Hadoop's and then Spark's, each as keys and values in turn. */
    private final Broadcast<String[][]> entries;

    private transient @Nullable Parsed parsed;

    private record Parsed(Configuration hadoop, SQLConf sql) {}

    SharedSettings(SparkSession session, Configuration hadoop) {
        SQLConf conf = session.sessionState().conf();
        Map<String, String> sql = new HashMap<>(Scala.javaMap(conf.getAllConfs()));
        sql.keySet().removeIf(key -> !key.startsWith("spark.sql."));
        sql.put(SQLConf.SESSION_LOCAL_TIMEZONE().key(), conf.sessionLocalTimeZone());
        this.entries = session.sparkContext()
                .broadcast(new String[][] {flat(hadoop), flat(sql.entrySet())}, Scala.classTag(String[][].class));
    }

    private static String[] flat(Iterable<Map.Entry<String, String>> settings) {
        return StreamSupport.stream(settings.spliterator(), false)
                .flatMap(setting -> Stream.of(setting.getKey(), setting.getValue()))
                .toArray(String[]::new);
    }

    private static Parsed parse(String[][] flat) {
        Parsed settings = new Parsed(new Configuration(false), new SQLConf());
        for (int i = 0; i < flat[0].length; i += 2) {
            settings.hadoop().set(flat[0][i], flat[0][i + 1]);
        }
        for (int i = 0; i < flat[1].length; i += 2) {
            settings.sql().setConfString(flat[1][i], flat[1][i + 1]);
        }
        return settings;
    }

    private Parsed parsed() {
        if (parsed == null) {
            parsed = PARSED.getUnchecked(entries.value());
        }
        return parsed;
    }

    Configuration hadoop() {
        return parsed().hadoop();
    }

    SQLConf sql() {
        return parsed().sql();
    }
}

package dev.bedroll.cli;

import static java.util.stream.Collectors.joining;

import dev.bedroll.BedrollExtensions;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Where Spark runs, and in how much room. */
final class PlaceOptions {
    @Option(
            names = "--master",
            scope = ScopeType.INHERIT,
            paramLabel = "URL",
            description = "Run on this Spark cluster. Default: all cores of this machine.")
    private @Nullable String master;

    /** The launcher acts on it, since the heap is fixed before Java starts. */
    @Option(
            names = "--memory",
            scope = ScopeType.INHERIT,
            paramLabel = "SIZE",
            description = "The heap, such as 8g. Default: half of the machine's memory.")
    @Nullable
    String memory;

    @Option(names = "--ui", scope = ScopeType.INHERIT, description = "Serve Spark's UI while the command runs.")
    private boolean ui;

    /** Spark's defaults for this place. The user's {@code --conf} settings may name a master too. */
    Map<String, String> settings(Map<String, String> userSettings) {
        Map<String, String> settings = new HashMap<>(Map.of("spark.ui.enabled", Boolean.toString(ui)));
        if (master == null && !userSettings.containsKey("spark.master")) {
            settings.put(
                    "spark.sql.autoBroadcastJoinThreshold",
                    Long.toString(broadcastBytes(Runtime.getRuntime().maxMemory())));
        }
        if (master != null) {
            settings.put("spark.master", master);
            settings.put(
                    "spark.jars",
                    Stream.of(BedrollExtensions.class, PlaceOptions.class)
                            .map(type -> type.getProtectionDomain()
                                    .getCodeSource()
                                    .getLocation()
                                    .toString())
                            .filter(location -> location.endsWith(".jar"))
                            .collect(joining(",")));
        }
        return settings;
    }

    /** Spark's 10 MB suits its default heap and a network. Within one process a broadcast costs only memory. */
    static long broadcastBytes(long heapBytes) {
        return Math.max(10L << 20, Math.min(256L << 20, heapBytes / 200));
    }
}

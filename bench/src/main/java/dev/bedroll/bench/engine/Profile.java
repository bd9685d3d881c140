package dev.bedroll.bench.engine;

import static java.util.stream.Collectors.joining;

import dev.bedroll.cli.engine.EmbeddedSpark;
import dev.bedroll.cli.measure.Cost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * How the cores' time for a query divides. Spark's metrics say for how much of it tasks ran, and Java Flight Recorder's
 * samples what they did.
 *
 * @param shares which add up to 1
 */
public record Profile(Map<Activity, Double> shares) {
    private static final Duration LENGTH = Duration.ofSeconds(5);
    private static final Duration PERIOD = Duration.ofMillis(10);
    private static final String IN_JAVA = "jdk.ExecutionSample";
    private static final String IN_NATIVE = "jdk.NativeMethodSample";

    /** Runs a Spark query again and again. */
    public static Profile of(Runner runner) throws IOException {
        Path file = Files.createTempFile(EmbeddedSpark.temporaryFolder(), "profile", ".jfr");
        Duration elapsed = Duration.ZERO;
        Duration inTasks = Duration.ZERO;
        try (Recording recording = new Recording()) {
            recording.enable(IN_JAVA).withPeriod(PERIOD);
            recording.enable(IN_NATIVE).withPeriod(PERIOD);
            recording.start();
            while (elapsed.compareTo(LENGTH) < 0) {
                Cost cost = runner.run().cost();
                elapsed = elapsed.plus(cost.time());
                inTasks = inTasks.plus(cost.taskTime());
            }
            recording.dump(file);
        }
        return of(RecordingFile.readAllEvents(file), (double) inTasks.toNanos() / (Engines.CORES * elapsed.toNanos()));
    }

    private static Profile of(List<RecordedEvent> samples, double inTasks) {
        // Of the threads in native code, one is sampled in each period, and some wait there for ever.
        long nativeWeight = 1
                + samples.stream()
                        .filter(sample -> isNative(sample) && !isTask(sample))
                        .collect(Collectors.groupingBy(Profile::threadOf, Collectors.counting()))
                        .values()
                        .stream()
                        .filter(count -> count * PERIOD.toMillis() > LENGTH.toMillis() / 20)
                        .count();
        Map<Activity, Double> shares = new EnumMap<>(Activity.class);
        samples.stream()
                .filter(Profile::isTask)
                .forEach(sample ->
                        shares.merge(activityOf(sample), isNative(sample) ? (double) nativeWeight : 1, Double::sum));
        double total = shares.values().stream().mapToDouble(Double::doubleValue).sum();
        shares.replaceAll((activity, weight) -> inTasks * weight / total);
        shares.merge(Activity.PLANNING_AND_SCHEDULING, 1 - inTasks, Double::sum);
        return new Profile(shares);
    }

    private static boolean isNative(RecordedEvent sample) {
        return sample.getEventType().getName().equals(IN_NATIVE);
    }

    private static boolean isTask(RecordedEvent sample) {
        return threadOf(sample).startsWith("Executor task");
    }

    private static String threadOf(RecordedEvent sample) {
        return sample.getThread("sampledThread").getJavaName();
    }

    private static Activity activityOf(RecordedEvent sample) {
        return Activity.of(sample.getStackTrace().getFrames().stream()
                .map(frame -> frame.getMethod().getType().getName() + "."
                        + frame.getMethod().getName())
                .toList());
    }

    @Override
    public String toString() {
        return shares.entrySet().stream()
                .map(share -> share.getKey() + " " + Math.round(100 * share.getValue()) + "%")
                .collect(joining(", "));
    }
}

package dev.bedroll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** What takes a process of its own: a small heap, and a signal. */
@DisabledOnOs(OS.WINDOWS)
@EnabledIfSystemProperty(named = "thorough", matches = "true")
@Timeout(300)
class ProcessTest {
    @TempDir
    Path folder;

    @TempDir
    Path logs;

    private Process process;

    private void start(String... args) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-Xmx1g",
                        "@" + System.getProperty("bedroll.root") + "/config/spark-jvm.options",
                        BedrollCommand.class.getName())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(logs.resolve("all").toFile());
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        builder.command().addAll(List.of(args));
        process = builder.start();
    }

    @AfterEach
    void stop() {
        process.destroyForcibly();
    }

    @Test
    void aLimitNeedNotFitInTheHeap() throws Exception {
        Outcome.of("-c", "FROM range(5000)", "-o", folder + "/t.parquet").success();

        start("-c", "SELECT id, repeat(string(id % 2), 400000) FROM 't.parquet' LIMIT 4096", "-o", "x.parquet");

        assertThat(process.waitFor()).as(Files.readString(logs.resolve("all"))).isZero();
        assertThat(Outcome.csv("SELECT count(*) n, max(id) m FROM '" + folder + "/x.parquet'"))
                .isEqualTo("n,m\n4096,4095\n");
    }

    /** Java treats this signal as it does that of Ctrl-C, which a process in the background would ignore. */
    @Test
    void aSignalEndsAWriteQuietlyAndLeavesTheOldFile() throws Exception {
        Path old = Files.writeString(folder.resolve("x.csv"), "old");
        start("-c", "FROM range(1000000000000)", "-o", "x.csv");
        while (process.isAlive() && !hasWrittenRows()) {
            Thread.sleep(50);
        }

        process.destroy();

        assertThat(process.waitFor()).isEqualTo(143);
        assertThat(logs.resolve("all")).hasContent("");
        assertThat(folder.toFile().list()).containsExactly("x.csv");
        assertThat(old).hasContent("old");
    }

    private boolean hasWrittenRows() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.anyMatch(
                    file -> Files.isRegularFile(file) && file.toFile().length() > 1000);
        }
    }
}

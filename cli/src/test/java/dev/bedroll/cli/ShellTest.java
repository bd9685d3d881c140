package dev.bedroll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Drives the shell in a real terminal. */
@Timeout(180)
class ShellTest {
    @TempDir
    Path folder;

    private String tmux(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("tmux", "-u", "-f", "/dev/null", "-S", folder + "/socket"));
        command.addAll(List.of(arguments));
        ProcessBuilder tmux = new ProcessBuilder(command);
        tmux.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        return new String(tmux.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    private void typeAndAwait(String expected, String... keys) throws IOException, InterruptedException {
        tmux(Stream.concat(Stream.of("send-keys"), Stream.of(keys)).toArray(String[]::new));
        String screen = "";
        for (int waited = 0; waited < 300 && !screen.contains(expected); waited++) {
            Thread.sleep(100);
            screen = tmux("capture-pane", "-p");
        }
        assertThat(screen).contains(expected);
    }

    @Test
    void editsCompletesCancelsAndRemembers() throws IOException, InterruptedException {
        assumeTrue(Files.isExecutable(Path.of("/usr/bin/tmux")), "tmux is not installed");
        String root = System.getProperty("bedroll.root");
        tmux(
                "new-session",
                "-d",
                "-x",
                "150",
                "-y",
                "80",
                "-c",
                folder.toString(),
                "env",
                "BEDROLL_ARCHIVE=off",
                "XDG_STATE_HOME=" + folder,
                "BEDROLL_JAVA_OPTS=-XX:TieredStopAtLevel=1",
                root + "/scripts/start",
                root,
                folder.toString(),
                BedrollCommand.class.getName(),
                "--memory",
                "600m");
        try {
            typeAndAwait("bedroll>", "");
            typeAndAwait("...>", "CREATE TEMP VIEW campers AS SELECT ';' AS sleeping_bag", "Enter");
            typeAndAwait("(1 row)", "\\;", "Enter", "SELECT 6 * 7\\;", "Enter");
            typeAndAwait("SELECT sleeping_bag FROM campers", "sele", "Tab", "sleepi", "Tab", "FROM camp", "Tab");
            typeAndAwait("cannot be resolved", "C-u", "SELECT nothing\\;", "Enter");
            typeAndAwait("[Stage", "SELECT sum(hash(id)) FROM range(0, 1000000000000, 1, 99)\\;", "Enter");
            typeAndAwait("Cancelled.", "C-c");
            typeAndAwait("(3 rows)", "SELECT * FROM range(3)\\;", "Enter");
            assertThat(folder.resolve("bedroll/history")).content().contains("SELECT 6 * 7");
            assertThat(folder.toFile().list()).containsExactlyInAnyOrder("bedroll", "socket");
        } finally {
            tmux("kill-server");
        }
    }
}

package dev.bedroll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real scripts in a toy checkout, with stand-ins for Maven and Java that say how they were called. */
@DisabledOnOs(OS.WINDOWS)
@Timeout(120)
class LauncherTest {
    private static final String BUILDING = "Building Bedroll";

    @TempDir
    Path folder;

    private Path checkout;
    private Path source;

    @BeforeEach
    void makeCheckout() throws IOException {
        folder = folder.toRealPath();
        checkout = folder.resolve("a checkout");
        for (String script : List.of("bedroll", "scripts/launch", "scripts/start")) {
            Files.createDirectories(checkout.resolve(script).getParent());
            Files.copy(
                    Path.of(System.getProperty("bedroll.root"), script),
                    checkout.resolve(script),
                    StandardCopyOption.COPY_ATTRIBUTES);
        }
        for (String file : List.of("pom.xml", "cli/pom.xml", ".mvn/jvm.config", "cli/src/main/Kept.java")) {
            write(checkout.resolve(file), "");
        }
        source = write(checkout.resolve("cli/src/main/A file.java"), "one");
        write(folder.resolve("library.jar"), "");
        program("mvn", """
                echo "compiling in $PWD"
                echo built >>"$JAVA_HOME/builds"
                ! grep -r broken cli/src || exit 1
                sleep 0.2
                mkdir cli/target
                ls cli/src/main >cli/target/cli.jar
                touch "$JAVA_HOME/library.jar"
                printf %s "$JAVA_HOME/library.jar" >cli/target/dependencies""");
        program("java", """
                cat "${CLASSPATH%%:*}"
                printf '<%s>' "$PWD" "$@"
                cat""");
    }

    @Test
    void worksThroughSymbolicLinksFromAnyFolder() throws Exception {
        Path links = Files.createDirectory(folder.resolve("links"));
        Files.createSymbolicLink(links.resolve("absolute"), checkout.resolve("bedroll"));
        Path relative = Files.createSymbolicLink(links.resolve("relative"), Path.of("absolute"));

        Outcome outcome = finish(start(relative, "-c", "SELECT * FROM 'a  b'"));

        assertThat(outcome.status()).isZero();
        assertThat(outcome.err()).startsWith(BUILDING).hasLineCount(1);
        assertThat(outcome.out())
                .startsWith("A file.java\nKept.java\n<" + folder + "><@" + checkout + "/config/spark-jvm.options>")
                .endsWith("<dev.bedroll.cli.BedrollCommand><-c><SELECT * FROM 'a  b'>input");
    }

    @Test
    void rebuildsOnlyWhenSomethingItNeedsHasChanged() throws Exception {
        assertThat(launch().err()).contains(BUILDING);

        write(source, "one");
        write(checkout.resolve("cli/src/test/ATest.java"), "");
        assertThat(launch().err()).isEmpty();

        write(source, "two");
        assertThat(launch().err()).contains(BUILDING);

        Files.delete(source);
        assertThat(launch().out()).startsWith("Kept.java\n");

        Files.delete(folder.resolve("library.jar"));
        assertThat(launch().err()).contains(BUILDING);
    }

    @Test
    void showsTheLogOfAFailedBuildAndRunsNothing() throws Exception {
        launch();
        write(source, "broken");

        for (int attempt = 0; attempt < 2; attempt++) {
            Outcome outcome = launch();
            assertThat(outcome.status()).isEqualTo(1);
            assertThat(outcome.out()).isEmpty();
            assertThat(outcome.err())
                    .contains("compiling in " + checkout + "\n")
                    .endsWith("error: the build failed\n");
        }
    }

    @Test
    void twoAtOnceShareOneBuild() throws Exception {
        Process first = start(checkout.resolve("bedroll"));
        Process second = start(checkout.resolve("bedroll"));

        assertThat(List.of(finish(first).status(), finish(second).status())).containsOnly(0);
        assertThat(folder.resolve("builds")).hasContent("built");
    }

    @Test
    void takesOverTheLockOfABuildThatDied() throws Exception {
        Process dead = new ProcessBuilder("true").start();
        dead.waitFor();
        Path lock = Files.createDirectories(checkout.resolve("target/launcher")).resolve("lock");
        Files.createSymbolicLink(lock, Path.of(Long.toString(dead.pid())));

        assertThat(launch().status()).isZero();
    }

    private Outcome launch() throws Exception {
        return finish(start(checkout.resolve("bedroll")));
    }

    private Process start(Path launcher, String... args) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(launcher.toString())
                .directory(folder.toFile())
                .redirectInput(write(folder.resolve("input"), "input").toFile());
        builder.command().addAll(List.of(args));
        builder.environment().put("JAVA_HOME", folder.toString());
        builder.environment().put("BEDROLL_ARCHIVE", "off");
        builder.environment().merge("PATH", folder + "/bin", (path, ours) -> ours + ":" + path);
        return builder.start();
    }

    private static Outcome finish(Process process) throws Exception {
        String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        String err = new String(process.getErrorStream().readAllBytes(), StandardCharsets.UTF_8);
        return new Outcome(process.waitFor(), out, err);
    }

    private void program(String name, String body) throws IOException {
        Path program = write(folder.resolve("bin").resolve(name), "#!/bin/sh\n" + body + "\n");
        assertThat(program.toFile().setExecutable(true)).isTrue();
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}

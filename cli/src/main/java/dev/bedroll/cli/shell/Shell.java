package dev.bedroll.cli.shell;

import dev.bedroll.cli.run.ScriptRunner;
import dev.bedroll.cli.sql.Script;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Reads statements at a terminal and runs them, until the user leaves. An error or Ctrl-C ends only the statement. */
public final class Shell {
    private final CompletableFuture<ScriptRunner> runner;
    private final Consumer<Exception> report;
    private volatile boolean cancelled;

    /** Spark starts while the user types. */
    public Shell(Supplier<ScriptRunner> start, Consumer<Exception> report) {
        this.runner = CompletableFuture.supplyAsync(start);
        this.report = report;
    }

    public void run() throws IOException {
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                .encoding(StandardCharsets.UTF_8)
                .build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .parser(new SqlLines())
                    .completer(new SqlCompleter(() -> runner.join().session()))
                    .variable(LineReader.HISTORY_FILE, historyFile())
                    .variable(LineReader.SECONDARY_PROMPT_PATTERN, "    ...> ")
                    .option(LineReader.Option.CASE_INSENSITIVE, true)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .build();
            terminal.writer()
                    .println("End a statement with a semicolon. Tab completes, Ctrl-C cancels, Ctrl-D leaves.");
            for (String text = read(reader); !SqlLines.isFarewell(text); text = read(reader)) {
                execute(text, terminal);
            }
        }
    }

    private static String read(LineReader reader) {
        try {
            return reader.readLine("bedroll> ");
        } catch (UserInterruptException dropped) {
            return "";
        } catch (EndOfFileException left) {
            return "exit";
        }
    }

    private void execute(String text, Terminal terminal) {
        if (text.isBlank()) {
            return;
        }
        Thread thread = Thread.currentThread();
        cancelled = false;
        Terminal.SignalHandler before = terminal.handle(Terminal.Signal.INT, signal -> {
            cancelled = true;

            thread.interrupt();
        });
        ScriptRunner started = runner.join();
        try {
            SparkSession.setActiveSession(started.session());
            started.run(new Script("SQL", text));
        } catch (Exception e) { // Spark throws checked exceptions without declaring them.
            if (!cancelled) {
                report.accept(e);
            }
        } finally {
            terminal.handle(Terminal.Signal.INT, before);
            if (Thread.interrupted() || cancelled) {
                started.session().sparkContext().cancelAllJobs();
                new PrintWriter(started.out()).append("\nCancelled.\n").flush();
            }
        }
    }

    /** Only its owner may look into the folder, as statements can hold secrets. */
    private static Path historyFile() throws IOException {
        String state = System.getenv("XDG_STATE_HOME");
        Path folder = (state == null || state.isEmpty()
                        ? Path.of(System.getProperty("user.home"), ".local/state")
                        : Path.of(state))
                .resolve("bedroll");
        if (!Files.isDirectory(folder) && folder.toFile().mkdirs()) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
        return folder.resolve("history");
    }
}

package dev.bedroll.cli;

import dev.bedroll.cli.demo.Demo;
import dev.bedroll.cli.engine.SparkOptions;
import dev.bedroll.cli.measure.BytesRead;
import dev.bedroll.cli.output.Format;
import dev.bedroll.cli.run.ErrorText;
import dev.bedroll.cli.run.ScriptRunner;
import dev.bedroll.cli.sql.Script;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of {@code ./bedroll}. */
@Command(
        name = "bedroll",
        sortOptions = false,
        mixinStandardHelpOptions = true,
        versionProvider = BedrollCommand.Version.class,
        customSynopsis = {"bedroll [OPTION...] [-c SQL | -f FILE]", "       bedroll demo"},
        description = {
            "Runs SQL over files, on embedded Spark with Bedroll. Without -c or -f it reads standard input. "
                    + "A quoted path is a table:",
            "%n  bedroll -c \"SELECT count(*) FROM 'data/exons'\"%n"
        })
public final class BedrollCommand implements Callable<Integer> {
    /** What a shell reports for a command that SIGPIPE ended. */
    private static final int READER_GONE = 141;

    private final Streams streams;

    @Spec
    @SuppressWarnings("NullAway.Init") // Set by picocli.
    private CommandSpec command;

    @Option(names = "-c", paramLabel = "SQL", description = "Run these statements, separated by semicolons.")
    private @Nullable String sql;

    @Option(names = "-f", paramLabel = "FILE", description = "Run the statements in this file.")
    private @Nullable String file;

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "One of: ${COMPLETION-CANDIDATES}. Default: table at a terminal, csv otherwise.")
    private @Nullable Format format;

    @Mixin
    private SparkOptions spark = new SparkOptions();

    private BedrollCommand(Streams streams) {
        this.streams = streams;
    }

    public static void main(String[] args) {
        System.exit(run(Streams.ofProcess(), args));
    }

    /** Returns the exit status. */
    static int run(Streams streams, String... args) {
        BedrollCommand bedroll = new BedrollCommand(streams);
        try {
            return new CommandLine(bedroll)
                    .setOut(new PrintWriter(streams.out()))
                    .setErr(streams.err())
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setExpandAtFiles(false)
                    .setParameterExceptionHandler((problem, arguments) -> bedroll.misused(problem))
                    .setExecutionExceptionHandler((failure, commandLine, parsed) -> bedroll.failed(failure))
                    .execute(args);
        } catch (VirtualMachineError e) {
            return bedroll.failed(e);
        }
    }

    @Override
    public Integer call() throws IOException {
        Script script = script();
        Format chosen = Objects.requireNonNullElse(format, streams.outIsTerminal() ? Format.TABLE : Format.CSV);
        new ScriptRunner(spark.newSession(Map.of()), chosen, streams.out()).run(script);
        return ExitCode.OK;
    }

    @Command(
            name = "demo",
            mixinStandardHelpOptions = true,
            versionProvider = Version.class,
            description = "Run a few queries on generated data, with Bedroll off and on.")
    void demo() throws IOException {
        require(sql == null && file == null && format == null, "demo takes none of -c, -f and --format");
        new Demo(spark.newSession(BytesRead.settings()), streams.out()).run(1);
    }

    private Script script() throws IOException {
        require(sql == null || file == null, "give -c or -f, not both");
        if (sql != null) {
            return new Script("SQL", sql);
        }
        if (file != null) {
            try (InputStream in = new FileInputStream(file)) {
                return Script.decode(file, in.readAllBytes());
            }
        }
        require(!streams.inIsTerminal(), "nothing to run: give -c SQL or -f FILE, or try 'bedroll demo'");
        return Script.decode("standard input", streams.in().readAllBytes());
    }

    private void require(boolean condition, String problem) {
        if (!condition) {
            throw new ParameterException(command.commandLine(), problem);
        }
    }

    private int misused(ParameterException problem) {
        streams.err().println("error: " + problem.getMessage());
        UnmatchedArgumentException.printSuggestions(problem, streams.err());
        streams.err().println("See 'bedroll --help'.");
        return ExitCode.USAGE;
    }

    private int failed(Throwable failure) {
        if (ExceptionUtils.getRootCause(failure) instanceof IOException e && "Broken pipe".equals(e.getMessage())) {
            return READER_GONE;
        }
        // Rows that came before the failure must not end in half a line.
        new PrintWriter(streams.out()).flush();
        streams.err().println(ErrorText.of(failure));
        if (spark.debug()) {
            failure.printStackTrace(streams.err());
        }
        return ExitCode.SOFTWARE;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = Version.class.getPackage().getImplementationVersion();
            return new String[] {"bedroll " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}

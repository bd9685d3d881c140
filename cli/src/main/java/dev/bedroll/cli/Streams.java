package dev.bedroll.cli;

import dev.bedroll.cli.output.TerminalWriter;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;

/** The command's standard streams. */
record Streams(
        InputStream in,
        boolean inIsTerminal,
        Writer out,
        boolean outIsTerminal,
        PrintWriter err,
        boolean errIsTerminal) {
    /** In UTF-8. The launcher says which streams are terminals. */
    static Streams ofProcess() {
        // Not System.out, which hides failed writes: we would go on computing for a reader that has gone.
        Writer out = new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), StandardCharsets.UTF_8);
        return new Streams(
                System.in,
                Boolean.getBoolean("bedroll.terminal.in"),
                new BufferedWriter(out),
                Boolean.getBoolean("bedroll.terminal.out"),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8),
                Boolean.getBoolean("bedroll.terminal.err"));
    }

    /** For results and anything else that may hold data. */
    Writer results() {
        return outIsTerminal ? new TerminalWriter(out) : out;
    }
}

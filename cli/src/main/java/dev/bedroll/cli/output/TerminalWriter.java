package dev.bedroll.cli.output;

import java.io.IOException;
import java.io.Writer;

/** Spells out every control character but tab and newline, so that no data can command the terminal. */
public final class TerminalWriter extends Writer {
    private final Writer terminal;

    public TerminalWriter(Writer terminal) {
        this.terminal = terminal;
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
        for (int i = offset; i < offset + length; i++) {
            if (Character.isISOControl(text[i]) && text[i] != '\n' && text[i] != '\t') {
                terminal.write(TerminalText.escape(String.valueOf(text[i])));
            } else {
                terminal.write(text[i]);
            }
        }
    }

    @Override
    public void flush() throws IOException {
        terminal.flush();
    }

    @Override
    public void close() throws IOException {
        terminal.close();
    }
}

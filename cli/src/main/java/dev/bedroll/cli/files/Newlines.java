package dev.bedroll.cli.files;

import java.io.IOException;
import java.io.Reader;

/** Turns every CRLF and CR into LF, since a file that has been edited in two places may have several kinds. */
final class Newlines extends Reader {
    private final Reader text;
    private boolean afterReturn;

    Newlines(Reader text) {
        this.text = text;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int kept = 0;
        while (kept == 0 && length > 0) {
            int read = text.read(buffer, offset, length);
            if (read < 0) {
                return read;
            }
            for (int i = offset; i < offset + read; i++) {
                char next = buffer[i];
                if (next != '\n' || !afterReturn) {
                    buffer[offset + kept++] = next == '\r' ? '\n' : next;
                }
                afterReturn = next == '\r';
            }
        }
        return kept;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}

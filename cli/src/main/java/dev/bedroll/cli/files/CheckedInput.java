package dev.bedroll.cli.files;

import static java.util.Objects.requireNonNull;

import dev.bedroll.spark.bed.TextInput;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Refuses an endless line. Its failures are unchecked, because a parser may take an EOFException for the end. */
final class CheckedInput extends FilterInputStream {
    private long lineBytes;

    CheckedInput(InputStream in) {
        super(in);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        int read;
        try {
            read = in.read(buffer, offset, length);
        } catch (IOException e) {
            throw new Failure(TextInput.problem(e));
        }
        int tail = 0;
        while (tail < read && buffer[offset + read - 1 - tail] != '\n' && buffer[offset + read - 1 - tail] != '\r') {
            tail++;
        }
        lineBytes = (tail < read ? 0 : lineBytes) + tail;
        if (lineBytes > TextInput.MAX_LINE_BYTES) {
            throw new Failure("the line is longer than " + TextInput.MAX_LINE_BYTES + " bytes");
        }
        return read;
    }

    /** What was wrong with the input behind a parser's {@code failure}, if anything was. */
    static String problem(Exception failure, String otherwise) {
        Throwable root = ExceptionUtils.getRootCause(failure);
        if (root instanceof CharacterCodingException text) {
            return TextInput.problem(text);
        }
        return root instanceof Failure ? requireNonNull(root.getMessage()) : otherwise;
    }

    private static final class Failure extends RuntimeException {
        Failure(String problem) {
            super(problem);
        }
    }
}

package dev.bedroll.cli.files;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;

/** Decodes a file's cells as UTF-8 or as Windows-1252. The first that is not ASCII decides, and the rest must agree. */
final class Encoding implements CsvRecords.Decoder {
    private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
    private final CharsetDecoder windows = Charset.forName("windows-1252").newDecoder();
    private boolean sawUtf8;
    private boolean sawWindows;

    @Override
    public String decode(byte[] bytes, int length) throws CharacterCodingException {
        String text = new String(bytes, 0, length, StandardCharsets.UTF_8);
        boolean isDoubtful = text.indexOf('\uFFFD') >= 0;
        if (!isDoubtful && text.length() == length) {
            return text;
        }
        if (isDoubtful && !isUtf8(bytes, length)) {
            // Later on, two letters of a longer text may look like UTF-8 by chance.
            sawUtf8 |= !sawWindows && text.chars().anyMatch(character -> character > 0x7f && character != '\uFFFD');
            sawWindows = true;
            text = windows.decode(ByteBuffer.wrap(bytes, 0, length)).toString();
        } else {
            sawUtf8 = true;
        }
        if (sawUtf8 && sawWindows) {
            throw new CharacterCodingException();
        }
        return text;
    }

    private boolean isUtf8(byte[] bytes, int length) {
        return !utf8.reset()
                .decode(ByteBuffer.wrap(bytes, 0, length), CharBuffer.allocate(length), true)
                .isError();
    }
}

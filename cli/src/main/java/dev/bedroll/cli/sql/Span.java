package dev.bedroll.cli.sql;

/** A half-open range of a text's chars. */
record Span(int start, int end) {
    private static final char PLACEHOLDER = '\uFFFD';

    /** Makes each char one code point, so that the lexer's offsets, which count code points, count chars too. */
    static String withoutSurrogates(String text) {
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            if (Character.isSurrogate(chars[i])) {
                chars[i] = PLACEHOLDER;
            }
        }
        return new String(chars);
    }

    String of(String text) {
        return text.substring(start, end);
    }
}

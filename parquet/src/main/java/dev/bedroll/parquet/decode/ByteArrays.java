package dev.bedroll.parquet.decode;

import static dev.bedroll.parquet.decode.Bytes.require;

/** The encodings of values that differ in length. */
final class ByteArrays {
    private ByteArrays() {}

    /** Each value after its length. */
    record Plain(Bytes page, Slices into) implements Values.Decoder {
        @Override
        public void read(int count) {
            require(count <= page.remaining() / Integer.BYTES, "it has too few values");
            int at = into.extend(page.data, count);
            for (int i = 0; i < count; i++) {
                int length = page.readInt();
                into.set(at + i, page.take(length), length);
            }
        }

        @Override
        public void skip(int count) {
            for (int i = 0; i < count; i++) {
                page.take(page.readInt());
            }
        }
    }

    /** {@code DELTA_LENGTH_BYTE_ARRAY}: all the lengths, then all the values. */
    record LengthsFirst(Deltas lengths, Bytes page, Slices into) implements Values.Decoder {
        LengthsFirst(Bytes page, Slices into) {
            this(Deltas.takenFrom(page), page, into);
        }

        @Override
        public void read(int count) {
            int at = into.extend(page.data, count);
            for (int i = 0; i < count; i++) {
                int length = lengths.nextInt();
                into.set(at + i, page.take(length), length);
            }
        }

        @Override
        public void skip(int count) {
            for (int i = 0; i < count; i++) {
                page.take(lengths.nextInt());
            }
        }
    }

    /** {@code DELTA_BYTE_ARRAY}: each value starts with a part of the one before, so it has to be put together. */
    static final class Prefixed implements Values.Decoder {
        private static final int BUFFER_BYTES = 1 << 16;

        private final Deltas prefixes;
        private final Deltas suffixes;
        private final Bytes page;
        private final Slices into;

        // The latest value. The buffer's bytes before `free` belong to values that were read.
        private byte[] buffer = new byte[Bytes.PADDING];
        private int offset;
        private int length;
        private int free;

        Prefixed(Bytes page, Slices into) {
            this.prefixes = Deltas.takenFrom(page);
            this.suffixes = Deltas.takenFrom(page);
            this.page = page;
            this.into = into;
        }

        @Override
        public void read(int count) {
            for (int i = 0; i < count; i++) {
                next();
                free = Math.max(free, offset + length);
                into.set(into.extend(buffer, 1), offset, length);
            }
        }

        @Override
        public void skip(int count) {
            for (int i = 0; i < count; i++) {
                next();
            }
        }

        private void next() {
            int prefix = prefixes.nextInt();
            int suffix = suffixes.nextInt();
            int suffixAt = page.take(suffix);
            require(prefix >= 0 && prefix <= length, "a prefix is longer than the value before");
            if (suffix > 0) {
                byte[] target = buffer;
                if (prefix + suffix > target.length - Bytes.PADDING - free) {
                    target = new byte[Math.max(BUFFER_BYTES, prefix + suffix) + Bytes.PADDING];
                    free = 0;
                }
                System.arraycopy(buffer, offset, target, free, prefix);
                System.arraycopy(page.data, suffixAt, target, free + prefix, suffix);
                buffer = target;
                offset = free;
            }
            length = prefix + suffix;
        }
    }
}

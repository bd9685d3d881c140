package dev.bedroll.parquet.decode;

import static dev.bedroll.parquet.decode.Bytes.require;

import com.github.luben.zstd.Zstd;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * Codecs with which parquet-java gives pages as they are stored. A page is then decompressed only if it is needed, and
 * straight into an array that is used again.
 */
final class DeferredCodecs implements CompressionCodecFactory {
    private final CompressionCodecFactory codecs;
    private boolean defers;
    private @Nullable Stored deferred;

    /** Bytes that are {@code size} once they are decompressed. */
    final class Stored {
        final int size;
        private final CompressionCodecName codec;
        private final ByteBuffer bytes;

        private Stored(CompressionCodecName codec, BytesInput input, int size) throws IOException {
            this.codec = codec;
            this.bytes = input.size() == 0
                    ? ByteBuffer.allocate(0)
                    : input.toInputStream().slice((int) input.size());
            this.size = codec == CompressionCodecName.UNCOMPRESSED ? bytes.remaining() : size;
        }

        Bytes decompress(byte[] into) {
            try {
                require(size == 0 || fill(into), "it does not have the size that its header gives");
                return new Bytes(into, 0, size);
            } catch (IOException e) {
                throw new ParquetDecodingException("A page cannot be decompressed with " + codec, e);
            }
        }

        /** The two common codecs are called directly, as parquet-java's streams would copy a page twice more. */
        private boolean fill(byte[] into) throws IOException {
            int length = bytes.remaining();
            if (codec == CompressionCodecName.SNAPPY && bytes.hasArray()) {
                int from = bytes.arrayOffset() + bytes.position();
                return Snappy.uncompressedLength(bytes.array(), from, length) == size
                        && Snappy.uncompress(bytes.array(), from, length, into, 0) == size;
            }
            if (codec == CompressionCodecName.ZSTD && bytes.hasArray()) {
                int from = bytes.arrayOffset() + bytes.position();
                return Zstd.decompressByteArray(into, 0, size, bytes.array(), from, length) == size;
            }
            BytesInput page = codecs.getDecompressor(codec).decompress(BytesInput.from(bytes.duplicate()), size);
            new DataInputStream(page.toInputStream()).readFully(into, 0, size);
            return true;
        }
    }

    DeferredCodecs(CompressionCodecFactory codecs) {
        this.codecs = codecs;
    }

    /** From now on. Until then, parquet-java itself reads the dictionaries by which it filters row groups. */
    void defer() {
        defers = true;
    }

    /** The bytes of the page that parquet-java has just given. */
    Stored stored(BytesInput bytes) throws IOException {
        Stored page = deferred;
        deferred = null;
        return page != null ? page : new Stored(CompressionCodecName.UNCOMPRESSED, bytes, 0);
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        if (!defers) {
            return codecs.getDecompressor(codec);
        }
        return new BytesInputDecompressor() {
            @Override
            public BytesInput decompress(BytesInput bytes, int size) throws IOException {
                deferred = new Stored(codec, bytes, size);
                return bytes;
            }

            @Override
            public void decompress(ByteBuffer input, int compressedSize, ByteBuffer output, int size) {
                throw new UnsupportedOperationException("pages are read on the heap");
            }

            @Override
            public void release() {}
        };
    }

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return codecs.getCompressor(codec);
    }

    @Override
    public void release() {
        codecs.release();
    }
}

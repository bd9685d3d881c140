package dev.bedroll.spark.range.block;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.junit.jupiter.api.Test;

class BlockCodecTest {
    private final Random random = new Random(1);
    private final BlockWriter writer = new BlockWriter();

    private final BlockCodec codec = new BlockCodec();

    /** Every {@code step}th record. */
    private static Picks picks(byte[] block, int step) {
        Picks picks = new Picks();
        for (int at = Block.FIRST_RECORD, i = 0; at < Block.recordsEnd(block); at = Block.next(block, at), i++) {
            if (i % step == 0) {
                picks.add(at, i % 4);
            }
        }
        return picks;
    }

    private void assertComesBack(byte[] block) {
        for (int step = 1; step < 3; step++) {
            Picks picks = picks(block, step);
            List<UnsafeRow> keys = Block.keys(block);
            for (int i = 0; i < picks.size(); i++) {
                int key = Block.key(block, picks.record(i));
                writer.copy(
                        block,
                        picks.record(i),
                        key == Block.NO_KEY
                                ? null
                                : Block.asRow(Bytes.concat(keys.get(key).getBytes(), row(7).getBytes())),
                        picks.flags(i));
            }
            assertThat(codec.decode(codec.encode(block, picks, 7))).isEqualTo(writer.finish());
        }
    }

    private static UnsafeRow row(long... words) {
        ByteBuffer bytes = ByteBuffer.allocate(words.length * Long.BYTES).order(ByteOrder.nativeOrder());
        bytes.asLongBuffer().put(words);
        return Block.asRow(bytes.array());
    }

    /** Of any length and either sign, and often close to {@code near}. */
    private long word(long near) {
        long word = random.nextLong() >> random.nextInt(Long.SIZE);
        return switch (random.nextInt(4)) {
            case 0 -> near;
            case 1 -> near + word;
            default -> word;
        };
    }

    @Test
    void anyBlockComesBackAsItWas() {
        for (int round = 0; round < 2000; round++) {
            for (int rows = 1 + random.nextInt(20); rows > 0; rows--) {
                long start = word(0);
                long end = word(start);
                UnsafeRow payload = row(LongStream.generate(() -> word(random.nextBoolean() ? start : end))
                        .limit(random.nextInt(6))
                        .toArray());
                if (random.nextInt(8) == 0) {
                    writer.addUnmatchable(payload);
                } else {
                    writer.add(row(random.longs(random.nextInt(3), 0, 3).toArray()), start, end, payload);
                }
            }
            byte[] block = writer.finish();

            assertComesBack(block);
        }
    }

    @Test
    void wordsThatShareNothingFit() {
        for (int i = 0; i < 1000; i++) {
            writer.add(
                    row(i),
                    random.nextLong(),
                    random.nextLong(),
                    row(random.longs(200).toArray()));
        }
        byte[] block = writer.finish();

        assertComesBack(block);
    }

    @Test
    void rowsThatCarryTheirBoundsShrinkToASixth() {
        for (int i = 0; i < 1000; i++) {
            long start = random.nextInt(200_000_000);
            writer.add(row(0, random.nextInt(24)), start, start + 149, row(0, start, start + 150));
        }
        byte[] block = writer.finish();

        assertThat(codec.encode(block, picks(block, 1), 0)).hasSizeLessThan(block.length / 6);
    }
}

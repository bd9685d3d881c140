package dev.bedroll.spark.range.block;

import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.PrimitiveIterator;

/** Some blocks in memory. A record's address is its block's number and its place in the block. */
public final class Blocks {
    private byte[][] blocks = new byte[8][];
    private int count;
    private long bytes;

    /** Returns the address that each record's place is to be added to. */
    public long add(byte[] block) {
        if (count == blocks.length) {
            blocks = Arrays.copyOf(blocks, 2 * count);
        }
        blocks[count] = block;
        bytes += block.length;
        return addressOf(count++);
    }

    /** What {@link #add} returned for the block of that number. */
    public static long addressOf(int number) {
        return (long) number << Integer.SIZE;
    }

    public byte[] blockOf(long address) {
        return blocks[(int) (address >>> Integer.SIZE)];
    }

    /** Reads a record's flags and the start of its payload, to bring them into the cache. The result means nothing. */
    public int touch(long address) {
        byte[] block = blockOf(address);
        int record = recordOf(address);
        return block[record] + block[Math.min(block.length - 1, record + Block.RECORD_HEADER + Long.BYTES)];
    }

    public static int recordOf(long address) {
        return (int) address;
    }

    /** The address of every record, in the order in which they were added. */
    public PrimitiveIterator.OfLong addresses() {
        return new PrimitiveIterator.OfLong() {
            private int block;
            private int record = Block.FIRST_RECORD;

            @Override
            public boolean hasNext() {
                for (; block < count && record == Block.recordsEnd(blocks[block]); block++) {
                    record = Block.FIRST_RECORD;
                }
                return block < count;
            }

            @Override
            public long nextLong() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                long address = (long) block << Integer.SIZE | record;
                record = Block.next(blocks[block], record);
                return address;
            }
        };
    }

    public List<byte[]> all() {
        return Arrays.asList(blocks).subList(0, count);
    }

    public long bytes() {
        return bytes;
    }

    public void clear() {
        Arrays.fill(blocks, 0, count, null);
        count = 0;
        bytes = 0;
    }
}

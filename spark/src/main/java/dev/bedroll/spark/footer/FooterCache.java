package dev.bedroll.spark.footer;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Footers by path, length and modification time. Beyond its capacity the least recently used go. Thread-safe. */
final class FooterCache {
    /** At most about 100 MB, and a twentieth of the heap. */
    static final FooterCache SHARED =
            new FooterCache(Math.min(100L << 20, Runtime.getRuntime().maxMemory() / 20) / Footer.BYTES_PER_WEIGHT);

    /** What the key and the bookkeeping of an entry weigh. */
    private static final int ENTRY_WEIGHT = 4;

    /** A null footer records that the file has none that can be read. */
    record Entry(@Nullable Footer footer) {
        long weight() {
            return ENTRY_WEIGHT + (footer == null ? 0 : footer.weight());
        }
    }

    private record Key(Path path, long length, long modificationTime) {
        Key(FileStatus file) {
            this(file.getPath(), file.getLen(), file.getModificationTime());
        }
    }

    private final long capacity;
    private final Map<Key, Entry> entries = new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
    private long weight;

    /** The capacity is in column chunks: see {@link Footer#weight}. */
    FooterCache(long capacity) {
        this.capacity = capacity;
    }

    synchronized @Nullable Entry get(FileStatus file) {
        return entries.get(new Key(file));
    }

    synchronized void put(FileStatus file, Entry entry) {
        if (entry.weight() > capacity) {
            return;
        }
        Entry replaced = entries.put(new Key(file), entry);
        weight += entry.weight() - (replaced == null ? 0 : replaced.weight());
        for (Iterator<Entry> oldest = entries.values().iterator(); weight > capacity; oldest.remove()) {
            weight -= oldest.next().weight();
        }
    }
}

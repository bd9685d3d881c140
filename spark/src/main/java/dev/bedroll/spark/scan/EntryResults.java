package dev.bedroll.spark.scan;

import java.util.IdentityHashMap;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * One expression's results for the strings that it has seen. A scan gives the same object for every use of a
 * dictionary's entry, so they are found by identity. Generated code calls this.
 */
public final class EntryResults {
    /** What {@link #get} gives for a string that it does not know. */
    public static final Object UNKNOWN = new Object();

    private static final long MAX_BYTES = 8 << 20;
    private static final int BYTES_FOR_AN_ENTRY = 100;
    /** Strings that seldom came again have no dictionary. This many times as many are then not kept. */
    private static final int PAUSE = 64;

    private IdentityHashMap<@Nullable UTF8String, @Nullable Object> results = new IdentityHashMap<>();
    private long bytes;
    private long hits;
    private long pauseLeft;

    public @Nullable Object get(@Nullable UTF8String entry) {
        if (pauseLeft > 0) {
            return UNKNOWN;
        }
        hits++;
        Object result = results.get(entry);
        return result != null || results.containsKey(entry) ? result : UNKNOWN;
    }

    /** For a string that was not known. */
    public void put(@Nullable UTF8String entry, @Nullable Object result) {
        if (pauseLeft > 0) {
            pauseLeft--;
            return;
        }
        hits--;
        // A string may be a view of bytes that will be overwritten.
        results.put(entry, InternalRow.copyValue(result));
        bytes += BYTES_FOR_AN_ENTRY + size(entry) + size(result);
        if (bytes > MAX_BYTES) {
            pauseLeft = hits < results.size() / 4 ? (long) PAUSE * results.size() : 0;
            results = new IdentityHashMap<>();
            bytes = 0;
            hits = 0;
        }
    }

    private static int size(@Nullable Object value) {
        return value instanceof UTF8String string ? string.numBytes() : 0;
    }
}

package dev.bedroll.spark.range.match;

import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The blocks that one task joins. */
public final class Inputs {
    final Iterator<byte[]> probes;
    final Iterator<byte[]> build;
    final @Nullable BuildTable broadcast;

    public Inputs(Iterator<byte[]> probes, Iterator<byte[]> build) {
        this.probes = probes;
        this.build = build;
        this.broadcast = null;
    }

    /** With a build side that all the tasks of the process share. */
    public Inputs(Iterator<byte[]> probes, byte[][] broadcast) {
        this.probes = probes;
        this.build = Collections.emptyIterator();
        this.broadcast = BuildTable.shared(broadcast);
    }
}
